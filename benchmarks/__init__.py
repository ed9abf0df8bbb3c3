"""Each feature timed beside its peer, in one run. `make bench` runs them all."""
