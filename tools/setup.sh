# Sourced by the other tools: makes .venv and installs the programs that this machine lacks.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
PATH=$VENV/bin:$PATH:$ROOT/.tools/bin
# Without cached bytecode, each of the many Python processes would compile all that it imports.
unset PYTHONDONTWRITEBYTECODE

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

# apt_install PACKAGE...: as root, or through sudo, which may ask for a password.
apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    has apt-get || return 1
    if [ "$(id -u)" != 0 ]; then
        has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; } || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    say "Installing $* with apt-get"
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >&2
}

# conda_install PACKAGE PROGRAM: into .tools/, putting only PROGRAM on the PATH.
conda_install() {
    local client prefix=$ROOT/.tools/$2
    for client in micromamba mamba conda; do
        has $client || continue
        say "Installing $1 from conda-forge into $prefix"
        $client create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "$1" >&2 || return 1
        mkdir -p "$ROOT/.tools/bin"
        ln -sf "$prefix/bin/$2" "$ROOT/.tools/bin/$2"
        return
    done
    return 1
}

# brew_install FORMULA PROGRAM
brew_install() {
    has brew || return 1
    say "Installing $1 with Homebrew"
    brew install "$1" >&2 || return 1
    mkdir -p "$ROOT/.tools/bin"
    ln -sf "$(brew --prefix "$1")/bin/$2" "$ROOT/.tools/bin/$2"
}

ensure_venv() {
    local python
    "$VENV/bin/python" -c '' 2>/dev/null && return
    say "Creating $VENV"
    if has uv; then
        uv venv --quiet --clear --python '>=3.11' "$VENV"
        return
    fi
    # An optimized build, unlike those that pyenv compiles by default: the server is far quicker on it.
    conda_install python=3.11 python3.11 && "$ROOT/.tools/bin/python3.11" -m venv --clear "$VENV" && return
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        # Debian packages this part of the standard library separately.
        $python -c 'import ensurepip' 2>/dev/null || apt_install "${python##*/}-venv" || true
        $python -m venv --clear "$VENV" >&2 && return
        rm -rf "$VENV"
    done
    say "monotrunk needs Python 3.11 or newer with its venv module (Debian: python3-venv), or uv."
    return 1
}

# ensure_python [GROUP]: the project, and a dependency group, at the pinned versions.
ensure_python() {
    local stamp=$VENV/installed${1:+-$1} wanted install
    wanted=$(cat "$ROOT/pyproject.toml" "$ROOT/tools/constraints.txt" - <<<"$ROOT" | cksum)
    ensure_venv
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    say "Installing Python packages into $VENV"
    if has uv; then
        install=(uv pip install --python "$VENV/bin/python")
    else
        python -m pip --version >/dev/null 2>&1 || python -m ensurepip >/dev/null
        install=(python -m pip install --no-compile)
        "${install[@]}" --quiet 'pip>=25.1' >&2 # The first to know dependency groups.
    fi
    (cd "$ROOT" && "${install[@]}" --quiet -c tools/constraints.txt -e . ${1:+--group "$1"} >&2)
    echo "$wanted" >"$stamp"
}

has_postgres() {
    python -c 'import monotrunk.storage.postgres_binaries as b; b.find_binaries()' 2>/dev/null
}

ensure_postgres() {
    has_postgres && return
    # Root's PostgreSQL runs as another account, which may be unable to read this checkout.
    if [ "$(id -u)" = 0 ]; then
        apt_install postgresql && has_postgres && return
    fi
    conda_install 'postgresql>=15' postgres && return
    brew_install postgresql@17 postgres && return
    [ "$(id -u)" != 0 ] && apt_install postgresql && has_postgres && return
    say "Could not install PostgreSQL 15 or newer. Install your system's package, or micromamba."
    return 1
}

# The programs that only tests need.
ensure_test_programs() {
    local missing=() package
    has pgbouncer || [ -x /usr/sbin/pgbouncer ] || missing+=(pgbouncer)
    has curl || missing+=(curl)
    has jq || missing+=(jq)
    has git-lfs || missing+=(git-lfs)
    local browser=chromium
    grep -qsx ID=debian /etc/os-release && browser=chromium-headless-shell
    has "$browser" || missing+=("$browser")
    has ssh || missing+=(openssh-client)
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}" && return
    for package in "${missing[@]}"; do
        brew_install "$package" "$package" && continue
        say "Could not install $package (it needs apt-get or Homebrew), so it is not tested."
        return 1
    done
}

ensure_minio() {
    has minio || conda_install minio-server minio || brew_install minio minio || {
        say "Could not install MinIO (it needs micromamba, conda or Homebrew), so S3 is not tested."
        return 1
    }
}
