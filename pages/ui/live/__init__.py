"""The component that shows a picture from `nbcore.live`, and the route that feeds it frames."""
