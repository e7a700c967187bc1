#!/bin/sh
# Becomes the codepage-bridge program that this plugin carries for this platform.
bin=$(dirname "$0")
platform=$(uname -sm)
case $platform in
  'Linux x86_64') program=$bin/../libexec/linux-amd64/codepage-bridge ;;
  'Linux aarch64') program=$bin/../libexec/linux-arm64/codepage-bridge ;;
  'Darwin x86_64') program=$bin/../libexec/darwin-amd64/codepage-bridge ;;
  'Darwin arm64') program=$bin/../libexec/darwin-arm64/codepage-bridge ;;
  MINGW* | MSYS* | CYGWIN*) program=$bin/codepage-bridge.exe ;;
  *) program= ;;
esac
if [ ! -f "$program" ]; then
  echo "codepage-bridge: This plugin has no program for $platform. Build one with Go, and install the plugin from the source." >&2
  exit 1 # from a hook other than the guard, 2 would stop what the user is doing
fi
exec "$program" "$@"
