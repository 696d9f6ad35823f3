"""The bounds that keep reading in little memory, whatever a file holds."""

MAX_ROW_CHARACTERS = 4_000_000
MAX_JSON_DEPTH = 64

# Chat packs about 4 to 1 and an indented export 30 to 1. Deflate's best, on filler, is 1,000 to 1.
MAX_PACKING_RATIO = 200
ANY_RATIO_BYTES = 64_000_000
MAX_ARCHIVE_BYTES = 4_000_000_000
MAX_ARCHIVE_FILES = 200_000
