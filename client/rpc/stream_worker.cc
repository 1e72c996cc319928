#include "client/rpc/stream_worker.h"

#include <absl/cleanup/cleanup.h>
#include <grpcpp/channel.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "proto/messages.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

constexpr size_t kBurst = 256;  // Boards written together.
// With these pauses, a worker retries for about five seconds.
constexpr auto kFirstPause = 25ms;
constexpr auto kLongestPause = 1000ms;
constexpr int kMaxFailures = 9;
constexpr int kMaxRefusals = kMaxFailures - 1;

// Keeps the best bounds of all reports, which may come from several servers.
void Merge(PendingBoard& board, v1::Progress report) {
  if (!board.best) board.best = std::make_unique<v1::Progress>();
  v1::Progress& best = *board.best;
  report.set_lower_bound(std::max(report.lower_bound(), best.lower_bound()));
  if (report.blank_moves().empty()) report.mutable_blank_moves()->swap(*best.mutable_blank_moves());
  best = std::move(report);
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

// Whether another server, or this one later, may do better. A search that a shutdown cut short is
// not sent again over a single Unix socket, because no other server is there to continue it.
bool IsRefusal(const v1::SolveBatchResponse& response, const Route& route) {
  return response.error().code() == grpc::UNAVAILABLE ||
         (response.response().limit() == v1::LIMIT_SHUTDOWN && !route.socket);
}

}  // namespace

void StreamWorker::Close() {
  if (context_ != nullptr) context_->TryCancel();
  Wake();
}

void StreamWorker::Run() try {
  for (bool again = false;; again = true) {
    Lock lock(buffer_.mutex);
    changed_.wait(lock, [&] { return buffer_.stopped() || !unsent_.empty(); });
    if (buffer_.stopped()) return;
    lock.unlock();
    RunStream(again);
  }
} catch (...) {
  const Lock lock(buffer_.mutex);
  buffer_.Stop(std::current_exception());
}

// Opens a stream to the next healthy server. This thread reads it while a second one writes.
void StreamWorker::RunStream(bool again) {
  const std::shared_ptr<grpc::Channel> channel = connection_.Channel(again, /*for_streams=*/true);
  grpc::ClientContext context;
  const std::unique_ptr<Stream> stream = Stub(channel).SolveBatch(&context);
  {
    const Lock lock(buffer_.mutex);
    if (buffer_.stopped()) return;
    context_ = &context;
    stop_sending_ = false;
  }
  bool heard = false;
  {
    std::jthread sender;
    const absl::Cleanup end_sender = [&] {
      const Lock lock(buffer_.mutex);
      if (std::uncaught_exceptions() > 0) context.TryCancel();  // The sender may be in a Write.
      context_ = nullptr;
      stop_sending_ = true;
      Wake();
    };
    sender = std::jthread([&] { Send(*stream); });
    for (v1::SolveBatchResponse response; stream->Read(&response); heard = true) Receive(response);
  }
  const grpc::Status status = stream->Finish();
  Recover(IsTransient(status, *channel), status.ok()
                                             ? connection_.route().shown + " left boards unanswered"
                                             : connection_.Describe(status, heard));
}

void StreamWorker::Send(Stream& stream) {
  v1::SolveBatchRequest message;
  *message.mutable_request() = request_;
  message.set_watch(true);
  // Each board with its best known solution, which is copied while the lock is held.
  std::vector<std::pair<std::shared_ptr<PendingBoard>, std::string>> burst;
  while (true) {
    Lock lock(buffer_.mutex);
    changed_.wait(lock, [&] { return stop_sending_ || !unsent_.empty() || buffer_.input_ended(); });
    if (stop_sending_ || unsent_.empty()) break;
    for (burst.clear(); !unsent_.empty() && burst.size() < kBurst; unsent_.pop_front()) {
      const auto& board = sent_.emplace_back(std::move(unsent_.front()));
      burst.emplace_back(board, board->best ? board->best->blank_moves() : "");
    }
    lock.unlock();
    for (const auto& [board, known] : burst) {
      ToMessage(*board->entry.board, *message.mutable_request()->mutable_board());
      message.mutable_request()->set_known_blank_moves(known);
      grpc::WriteOptions options;
      if (board != burst.back().first) options.set_buffer_hint();  // It travels with the next.
      if (!stream.Write(message, options)) return;
    }
  }
  stream.WritesDone();
}

void StreamWorker::Receive(v1::SolveBatchResponse& response) {
  const Lock lock(buffer_.mutex);
  if (sent_.empty()) throw std::runtime_error("the server answered a board that was not sent");
  ever_heard_ = true;
  PendingBoard& board = *sent_.front();
  if (response.has_progress()) return Merge(board, std::move(*response.mutable_progress()));
  if (!response.has_response() && !response.has_error()) return;  // A newer API's kind of reply.

  if (IsRefusal(response, connection_.route()) && ++board.refusals < kMaxRefusals) {
    if (response.has_response()) Merge(board, AsProgress(response.response()));
    refused_.push_back(std::move(sent_.front()));
    stop_sending_ = true;
    Wake();
  } else {
    failures_ = 0;
    buffer_.Answer(board, response);
  }
  sent_.pop_front();
}

// Whether a new stream may succeed where one ended with `status`.
bool StreamWorker::IsTransient(const grpc::Status& status, grpc::Channel& channel) const {
  const grpc::StatusCode code = status.error_code();
  if (status.ok() || IsFromDaemon(status)) return status.ok() || code == grpc::UNAVAILABLE;
  // A proxy that loses its server resets the stream, which shows as one of these.
  if (code == grpc::CANCELLED || code == grpc::INTERNAL || code == grpc::UNKNOWN) return true;
  // If none of the named servers can be reached, a retry is worthwhile only if one has replied.
  const Route& route = connection_.route();
  const bool any_left = route.spreads && channel.GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE;
  return code == grpc::UNAVAILABLE && (any_left || route.is_default || ever_heard_);
}

// Queues the unanswered boards again and pauses, or else ends the batch with `message`.
void StreamWorker::Recover(bool transient, const std::string& message) {
  Lock lock(buffer_.mutex);
  if (buffer_.stopped() || load() == 0) return;
  for (Queue* older : {&sent_, &refused_}) {
    unsent_.insert(unsent_.begin(), older->begin(), older->end());
    older->clear();
  }
  if (!transient || ++failures_ > kMaxFailures) {
    buffer_.AnswerOldest(v1::LIMIT_SHUTDOWN);
    return buffer_.Stop(std::make_exception_ptr(std::runtime_error(message)));
  }
  changed_.wait_for(lock, std::min(kFirstPause * (1 << (failures_ - 1)), kLongestPause),
                    [&] { return buffer_.stopped(); });
}

}  // namespace puzzle::cli
