"""Where the contract, the queries and the migrations are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the folders inside the package; a checkout keeps them at its top level.
_ROOT = _PACKAGE if (_PACKAGE / "contract").is_dir() else _PACKAGE.parent.parent

CONTRACT = _ROOT / "contract"
SQL = _ROOT / "sql"
MIGRATIONS = _ROOT / "migrations"
