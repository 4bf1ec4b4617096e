#!/usr/bin/env bash
# Checks a catalog that has access control on: writes a tag through the first broker, finds it on each, and deletes it.
# Usage: CADASTRE_TOKEN=TOKEN deploy/smoke-test.sh BROKER_URL...
set -euo pipefail
: "${1:?name at least one broker by its URL}" "${CADASTRE_TOKEN:?must hold a token that may write}"

fail() {
  echo "smoke test: $*" >&2
  exit 1
}
call() {
  curl --silent --show-error --fail-with-body --max-time 30 --header @<(echo "Authorization: Bearer $CADASTRE_TOKEN") "$@"
}
# Waits up to two minutes for the reply of a URL to hold a text.
expect() {
  local reply='' deadline=$((SECONDS + 120))
  until reply=$(call "$1" 2>&1) && [[ $reply == *"$2"* ]]; do
    ((SECONDS < deadline)) || fail "$1 does not give $2, but: ${reply:0:500}"
    sleep 0.2
  done
}
propose() {
  local reply
  reply=$(call "$first/api/v1/proposals" --json "[{\"entityType\": \"tag\", \"entityUrn\": \"$urn\", $1}]") ||
    fail "$first refused a write: $reply"
}

first=$1
name=smoke$(date +%s)
urn=urn:li:tag:$name

for broker; do expect "$broker/ready" '"ready":true'; done
propose "\"changeType\": \"UPSERT\", \"aspectName\": \"tagProperties\", \"aspect\": {\"json\": {\"name\": \"$name\"}}"
for broker; do
  expect "$broker/api/v1/search?q=$name" "\"urn\":\"$urn\""
  page=$(call --header 'Accept: text/html' "$broker/") || fail "$broker does not serve the web app: $page"
  status=$(curl --silent --max-time 30 --output /dev/null --write-out '%{http_code}' "$broker/api/v1/search")
  [[ $status == 401 ]] || fail "$broker answers $status, not 401, to a search without a token"
done
propose '"changeType": "DELETE", "aspectName": "tagKey"'
echo "Each of $# brokers is ready, finds a new write, serves the web app and asks for a token."
