"""SPEAR's log, which is on stdout until it is turned off."""

_listeners = []
_printing = True


def log(*args):
    message = "[SPEAR] " + "".join(map(str, args))
    if _printing:
        print(message, flush=True)
    for listener in _listeners:
        listener(message)


def get_default_log_enabled():
    return _printing


def set_default_log_enabled(enabled):
    global _printing
    _printing = enabled


def register_log_func(func):
    _listeners.append(func)


def unregister_log_func(func):
    _listeners.remove(func)


def fail(reason):
    """The reason goes to the log and never into the exception."""
    log("ERROR: ", reason)
    raise AssertionError
