"""The Playground: points on a plane, the model that they make, and its picture."""
