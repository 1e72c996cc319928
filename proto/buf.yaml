version: v2
lint:
  use: [STANDARD, COMMENTS]
  # The service is PuzzleSolver, not PuzzleSolverService.
  except: [SERVICE_SUFFIX]
  # These mirror gRPC's own definitions, whose names are not ours to choose.
  ignore: [google, grpc]
