import time


def wait_until(condition, seconds=30):
    """Polls until `condition()` is truthy and returns that. The limit only stops a hang."""
    start = time.monotonic()
    while not (result := condition()):
        if (waited := time.monotonic() - start) > seconds:
            raise TimeoutError(f"still waiting after {seconds} s")
        # Asking may cost a connection or a process, so a long wait asks less often.
        time.sleep(min(0.02 + waited / 10, 0.25))
    return result
