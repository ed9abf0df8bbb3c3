"""Pictures that follow the hand. Python makes every frame, and the browser only draws it."""
