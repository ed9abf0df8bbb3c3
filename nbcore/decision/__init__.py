"""From a score to a decision: calibration, costs, the plan, and the reasons for a case."""
