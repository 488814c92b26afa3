# shellcheck shell=bash
# Functions with which the scripts here install their tools, each only once.

# provide FOLDER RECIPE COMMAND...: fills FOLDER anew, unless the same RECIPE already did.
provide() {
    local folder=$1 recipe=$2
    shift 2
    if [[ -f $folder/.recipe && $(<"$folder/.recipe") == "$recipe" ]]; then return; fi
    rm -rf "$folder"
    "$@"
    echo "$recipe" >"$folder/.recipe"
}

# provide_debian PACKAGE...
provide_debian() {
    if dpkg --status "$@" &>/dev/null; then return; fi
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ((EUID != 0)); then as_root=(sudo "${as_root[@]}"); fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq -o DPkg::Lock::Timeout=600 --no-install-recommends "$@" >/dev/null
}

# Puts uv in PATH. With `--platform`, pip still evaluates environment markers for this machine; uv does not.
provide_uv() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/md-graph-uv requirement=uv==0.13.15
    provide "$folder" "$requirement" \
        python3 -m pip install --quiet --root-user-action ignore --target "$folder" "$requirement"
    PATH=$folder/bin:$PATH
}
