class ClockError(Exception):
    """Why a request failed. Unless `code` is "unsure", the request has not been carried out and never will be."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def unreachable(cause: Exception | None = None) -> ClockError:
    why = f": {cause}" if str(cause or "") else ""
    return ClockError("unreachable", f"the clock is not answering{why}")


def unsure() -> ClockError:
    return ClockError("unsure", "no answer came, so check whether that took effect")
