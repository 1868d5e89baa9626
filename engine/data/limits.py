"""How large an import may be. Food.com, for scale, has 1.1 million rows and a largest table of 350 MB."""

import csv

UPLOAD_MEGABYTES = 2_000
TABLE_BYTES = 2 * 10**9
ARCHIVE_BYTES = 30 * 10**9
ARCHIVE_ENTRIES = 1_000_000
ROWS = 120_000_000
SHEET_ROWS = 2**20  # Excel's own limit.
COLUMNS = 2_000
LINE_BYTES = 10**7
CELL_CHARACTERS = csv.field_size_limit()  # 131,072, which the csv module enforces as it reads.
PHOTO_BYTES = 100 * 10**6
PHOTO_PIXELS = 80_000_000
