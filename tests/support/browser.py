"""Where Chromium is. Its shell without windows costs less, so that comes first."""

import shutil

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
