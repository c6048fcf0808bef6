"""Which of Git's checks a pushed object has to pass."""

# Harmless faults of old histories. `-c fsck.*` would not reach index-pack.
RELAXED_CHECKS = ("zeroPaddedFilemode", "badTimezone", "missingSpaceBeforeDate")
