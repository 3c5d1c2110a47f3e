class ClockError(Exception):
    """Why a request failed. Unless `code` is "unsure", the request has not been carried out and never will be."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def unreachable() -> ClockError:
    return ClockError("unreachable", "the clock is not answering")


def unsure() -> ClockError:
    return ClockError("unsure", "no answer came, so check whether that took effect")
