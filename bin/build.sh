# shellcheck shell=bash
# Sourced by the launchers, which set $root.

# From JDK 24 on, the JVM warns of the libraries that load native code (zstd, SQLite) or use Unsafe (Parquet's codecs).
# shellcheck disable=SC2034 # the launchers use it
quiet_jvm=(--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow)

# Usage: build_if_stale MODULE [COMMAND...]
# Builds a module and then runs the command, unless no source has changed since the last time. Prints only on stderr.
build_if_stale() {
  local module=$1 lock=$root/target/build.lock
  local stamp=$root/$module/target/launched
  shift
  is_current "$stamp" && return

  # Both ends of a pipe start at once, and only one may build. The link names its holder, in case that one is killed.
  mkdir -p "$root/target" "$root/$module/target"
  until ln -s $$ "$lock" 2>/dev/null; do
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; fi
    sleep 0.2
  done
  trap 'rm -f "$root/target/build.lock"' EXIT

  if ! is_current "$stamp"; then
    echo "Building Tapline..." >&2
    touch "$stamp.next"
    (cd "$root" && mvn --batch-mode --quiet -Dquick -DskipTests -pl "$module" -am package) >&2 </dev/null || exit 1
    "$@" >&2 </dev/null
    mv "$stamp.next" "$stamp"
  fi
  rm -f "$lock"
  trap - EXIT
}

is_current() {
  [ -f "$1" ] && [ -z "$(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$1" -print -quit)" ]
}

# Usage: snapshot MODULE
# Copies the project's part of a module's class path, so that a later build pulls no jar from under a running program,
# and writes the class path of the copy to target/snapshot.txt.
snapshot() {
  local target=$root/$1/target copy entry path
  find "$target" -maxdepth 1 -name 'snapshot.??????' -mtime +7 -exec rm -rf {} +
  copy=$(mktemp -d "$target/snapshot.XXXXXX")
  cp -R "$target/classes" "$copy"
  path=$copy/classes
  while IFS= read -r entry || [ -n "$entry" ]; do
    case $entry in */target/tapline-*.jar) cp "$entry" "$copy" && entry=$copy/${entry##*/} ;; esac
    path=$path:$entry
  done < <(tr : '\n' <"$target/classpath.txt")
  echo "$path" >"$target/snapshot.txt"
}
