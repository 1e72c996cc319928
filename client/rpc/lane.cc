#include "client/rpc/lane.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "client/rpc/messages.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

constexpr size_t kBurst = 256;  // Boards written together.
// With these pauses, a lane tries for about five seconds.
constexpr auto kFirstPause = 25ms;
constexpr auto kLongestPause = 1000ms;
constexpr int kMaxFailures = 9;
constexpr int kMaxRefusals = kMaxFailures - 1;

// Keeps the best bounds of all reports, which may come from several servers.
void Merge(Ticket& ticket, v1::Progress& report) {
  if (!ticket.best) ticket.best = std::make_unique<v1::Progress>();
  v1::Progress& best = *ticket.best;
  report.set_lower_bound(std::max(report.lower_bound(), best.lower_bound()));
  if (report.blank_moves().empty()) report.mutable_blank_moves()->swap(*best.mutable_blank_moves());
  best.Swap(&report);
}

v1::Progress AsProgress(const v1::SolveResponse& response) {
  v1::Progress report;
  report.set_lower_bound(response.lower_bound());
  report.set_blank_moves(response.blank_moves());
  report.set_engine(response.engine());
  report.set_nodes(response.statistics().nodes());
  report.set_search_seconds(response.statistics().search_seconds());
  return report;
}

}  // namespace

void Lane::Close() {
  if (stream_ != nullptr) stream_->Cancel();
  Wake();
}

void Lane::Run() try {
  Lock lock(window_.mutex);
  for (bool again = false;; again = true) {
    changed_.wait(lock, [&] { return window_.stopped() || !unsent_.empty(); });
    if (window_.stopped()) return;
    lock.unlock();
    const Breakdown breakdown = RunStream(again);
    lock.lock();
    Recover(breakdown, lock);
  }
} catch (...) {
  const Lock lock(window_.mutex);
  window_.Stop(std::current_exception());
}

Breakdown Lane::RunStream(bool again) {
  const std::unique_ptr<BatchStream> stream = connection_.OpenBatch(again);
  {
    std::jthread sender;
    Lock lock(window_.mutex);
    if (window_.stopped()) return {};
    stream_ = stream.get();
    stream_spent_ = false;
    bool read_all = false;
    const absl::Cleanup end_sender = [&] {
      if (!lock.owns_lock()) lock.lock();
      if (!read_all) stream->Cancel();
      stream_ = nullptr;
      stream_spent_ = true;
      Wake();
    };
    sender = std::jthread([&] { Send(*stream); });
    v1::SolveBatchResponse response;
    for (lock.unlock(); stream->Read(response); lock.unlock()) {
      lock.lock();
      Receive(response);
    }
    read_all = true;
  }
  return stream->Finish();
}

void Lane::Send(BatchStream& stream) {
  v1::SolveBatchRequest message;
  *message.mutable_request() = request_;
  message.set_watch(true);
  std::vector<std::pair<std::shared_ptr<Ticket>, std::string>> burst;  // With any known solution.
  while (true) {
    Lock lock(window_.mutex);
    changed_.wait(lock, [&] { return stream_spent_ || !unsent_.empty() || window_.input_ended(); });
    if (stream_spent_ || unsent_.empty()) break;
    for (burst.clear(); !unsent_.empty() && burst.size() < kBurst; unsent_.pop_front()) {
      const auto& ticket = sent_.emplace_back(std::move(unsent_.front()));
      burst.emplace_back(ticket, ticket->best ? ticket->best->blank_moves() : "");
    }
    lock.unlock();
    for (const auto& [ticket, known] : burst) {
      ToMessage(*ticket->entry.board, *message.mutable_request()->mutable_board());
      message.mutable_request()->set_known_blank_moves(known);
      if (!stream.Write(message, /*more=*/ticket != burst.back().first)) return;
    }
  }
  stream.EndWrites();
}

void Lane::Receive(v1::SolveBatchResponse& response) {
  if (sent_.empty()) throw std::runtime_error("the server answered a board that was not sent");
  heard_ = true;
  Ticket& ticket = *sent_.front();
  if (response.has_progress()) return Merge(ticket, *response.mutable_progress());
  if (!response.has_response() && !response.has_error()) return;  // News of a later API.

  if (IsRefusal(response) && ++ticket.refusals < kMaxRefusals) {
    if (response.has_response()) {
      v1::Progress report = AsProgress(response.response());
      Merge(ticket, report);
    }
    refused_.push_back(std::move(sent_.front()));
    stream_spent_ = true;
    Wake();
  } else {
    failures_ = 0;
    window_.Answer(ticket, response);
  }
  sent_.pop_front();
}

// Whether another server, or this one later, may do better. Nothing stands behind one Unix socket.
bool Lane::IsRefusal(const v1::SolveBatchResponse& response) const {
  return response.error().code() == grpc::UNAVAILABLE ||
         (response.response().limit() == v1::LIMIT_SHUTDOWN && !connection_.route().socket);
}

// Queues the unanswered boards again, and pauses; or gives up.
void Lane::Recover(const Breakdown& breakdown, Lock& lock) {
  if (window_.stopped() || load() == 0) return;
  for (Tickets* older : {&sent_, &refused_}) {
    unsent_.insert(unsent_.begin(), older->begin(), older->end());
    older->clear();
  }
  if (breakdown.kind == Breakdown::Kind::kFinal ||
      (breakdown.kind == Breakdown::Kind::kUnreachable && !heard_) || ++failures_ > kMaxFailures) {
    window_.AnswerOldest(v1::LIMIT_SHUTDOWN);
    return window_.Stop(std::make_exception_ptr(std::runtime_error(breakdown.message)));
  }
  changed_.wait_for(lock, std::min(kFirstPause * (1 << (failures_ - 1)), kLongestPause),
                    [&] { return window_.stopped(); });
}

}  // namespace puzzle::cli
