#!/bin/sh
# Calls puzzled with grpcurl, which learns the API by reflection: grpcurl.sh HOST:PORT
set -eu
address=$1
service=puzzle.v1.PuzzleSolver
easy='"board": {"width": 3, "height": 3, "tiles": [1, 0, 3, 4, 2, 5, 7, 8, 6]}'
hard='"board": {"width": 7, "height": 7, "tiles": ['$(seq -s, 48 -1 0)']}'

grpcurl -plaintext "$address" list $service
grpcurl -plaintext "$address" grpc.health.v1.Health/Check
grpcurl -plaintext -d "{$easy}" "$address" $service/Solve

# A batch is one JSON object after another.
grpcurl -plaintext -d "{\"request\": {$easy}} {\"request\": {}}" "$address" $service/SolveBatch

# Progress, up to a deadline.
grpcurl -plaintext -max-time 1 -d "{\"request\": {$hard}}" "$address" $service/WatchSolve

# An error's details.
! grpcurl -plaintext -d "{$easy, \"engine\": \"oracle\"}" "$address" $service/Solve
