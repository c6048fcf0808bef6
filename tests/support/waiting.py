import time


def wait_until(condition, seconds=30):
    """Polls until `condition()` is truthy and returns that. The limit only stops a hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.02)
    return result
