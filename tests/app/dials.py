"""Read and move a page's live picture under AppTest, where no browser does."""

from nbcore.live.picture import Event, Viewport


def shown(app):
    """Return the picture that the page's last run put on screen."""
    (element,) = app.get("bidi_component")
    channels = app.session_state["live"].values()
    return next(channel.live for channel in channels if channel.token in element.proto.json)


def live_words(app):
    return text_of(shown(app).picture(Viewport())) if app.get("bidi_component") else ""


def slide(app, value):
    """Hold the slider at a value, and return the picture's words."""
    dial = shown(app)
    place = list(dial.face.stops).index(value)
    dial.handle(Event(kind="slide", name="value", value=str(place)), Viewport())
    return live_words(app)


def text_of(picture):
    """Return what a screen reader would find in a picture."""
    if isinstance(picture, str):
        return picture
    found = picture.attributes.get("aria-label", ""), *map(text_of, picture.children)
    return " ".join(filter(None, found))
