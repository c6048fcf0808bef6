"""Which of Git's checks a pushed object has to pass."""

# Faults of old histories that Git reads without trouble, and that the server's copies of a commit
# leave out. The other checks stay: what they find breaks a checkout, attacks a client, or cannot
# be parsed. `-c fsck.*` would not reach index-pack.
RELAXED_CHECKS = (
    "badDate",
    "badDateOverflow",
    "badEmail",
    "badName",
    "badTimezone",
    "missingEmail",
    "missingNameBeforeEmail",
    "missingSpaceBeforeDate",
    "missingSpaceBeforeEmail",
    "multipleAuthors",
    "nulInCommit",
    "zeroPaddedDate",
    "zeroPaddedFilemode",
)
