// The host of an engine's `estimate` and `solve`, which read and raise one board's bounds.
#pragma once

#include "daemon/host/engine_call.h"
#include "daemon/host/registry.h"
#include "daemon/solving/bounds.h"

namespace puzzle::daemon {

// It stops the engine once the bounds reach their target. Keeps its references.
class SolveCall : public EngineCall {
 public:
  // `goes_on` is asked at every poll, on any worker, and may stop the engine sooner.
  SolveCall(RequestContext& context, Bounds& bounds, std::function<bool()> goes_on = nullptr)
      : EngineCall(context), bounds_(bounds), goes_on_(std::move(goes_on)) {}

  // Returns false if the engine ran out of memory. Throws Failure if it failed, or reported
  // something false.
  bool Solve(const Engine& engine, uint32_t flags = 0);

 private:
  bool GoesOn() override { return (!goes_on_ || goes_on_()) && !bounds_.Satisfied(); }
  uint32_t LowerBound() override { return bounds_.lower(); }
  uint32_t UpperBound() override { return bounds_.upper(); }
  uint32_t BestSolution(uint8_t* moves, uint32_t capacity) override;
  void ReportLowerBound(uint32_t moves) override;
  void ReportSolution(const uint8_t* moves, uint32_t count) override;
  void CheckBounds() const;

  Bounds& bounds_;
  const std::function<bool()> goes_on_;
  const char* engine_name_ = "";
};

}  // namespace puzzle::daemon
