#include "client/rpc/stream_worker.h"

#include <absl/cleanup/cleanup.h>

#include "proto/messages.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

constexpr size_t kBurst = 256;  // Queries written together.
constexpr size_t kMaxWindow = 2048;
// If so many streams break during one search, it is probably what crashes the daemons.
constexpr int kMaxLosses = 8;
// A query that is still refused after this long gets the refusal as its answer.
constexpr auto kRefusalPatience = 10s;

// Keeps the best bounds of all reports, which may come from several servers.
void Merge(Query& query, v1::Progress report) {
  // The bounds of a daemon that knows no metrics must not be mixed with others.
  if (FromMessage(report.metric()) != FromMessage(query.request.request().metric())) return;
  if (!query.best) query.best = std::make_unique<v1::Progress>();
  report.set_lower_bound(std::max(report.lower_bound(), query.best->lower_bound()));
  if (report.blank_moves().empty()) report.set_blank_moves(query.best->blank_moves());
  *query.best = std::move(report);
}

// Whether another server, or this one later, may do better.
bool IsRefusal(const v1::SolveBatchResponse& answer) {
  return answer.error().code() == grpc::UNAVAILABLE ||
         answer.response().limit() == v1::LIMIT_SHUTDOWN ||
         answer.hint().limit() == v1::LIMIT_SHUTDOWN ||
         answer.verify().analysis().limit() == v1::LIMIT_SHUTDOWN;
}

}  // namespace

void StreamWorker::Tend() {
  constexpr size_t kSpareQueries = 8;
  is_recalled_ |= queue_.streams > 1 && sent_.size() > least_window_ + kSpareQueries &&
                  Clock::now() - sent_.front().second > 5 * quick_;
  if (context_ != nullptr && (is_recalled_ || queue_.is_stopped)) context_->TryCancel();
  if (!queue_.waiting.empty()) queue_.has_work.notify_all();
}

void StreamWorker::Run() try {
  for (Lock lock(queue_.mutex);;) {
    queue_.has_work.wait(lock, [&] { return queue_.is_stopped || !queue_.waiting.empty(); });
    if (queue_.is_stopped) return;
    lock.unlock();
    const std::shared_ptr<grpc::Channel> channel = retry_.Begin();
    if (queue_.streams > 1) Measure(channel);
    const grpc::Status status = RunStream(Stub(channel));
    lock.lock();
    if (queue_.is_stopped) return;  // Its queries may be gone.
    const bool was_idle = sent_.empty() && refused_.empty() && queue_.waiting.empty();
    if (!is_recalled_ && !sent_.empty() && sent_[0].first->best &&
        ++sent_[0].first->losses == kMaxLosses) {
      throw std::runtime_error("the servers keep failing on the same board");
    }
    for (; !sent_.empty(); sent_.pop_back()) queue_.waiting.push_front(sent_.back().first);
    queue_.waiting.insert(queue_.waiting.begin(), refused_.begin(), refused_.end());
    refused_.clear();
    queue_.has_work.notify_all();
    if (std::exchange(is_recalled_, false) || was_idle) continue;
    if (!retry_.Fail(status) && !std::exchange(has_failed_, true) &&
        ++queue_.failed_streams == queue_.streams) {
      throw std::runtime_error(retry_.message());
    }
    queue_.has_work.wait_for(lock, retry_.pause(), [&] { return queue_.is_stopped; });
  }
} catch (...) {
  const Lock lock(queue_.mutex);
  queue_.Stop(std::current_exception());
}

// Waits for the connection, so that no query waits on a server that never answers. Sets the window.
void StreamWorker::Measure(const std::shared_ptr<grpc::Channel>& channel) {
  const auto now = std::chrono::system_clock::now;
  for (auto state = channel->GetState(true); state <= GRPC_CHANNEL_CONNECTING;
       state = channel->GetState(true)) {
    if (const Lock lock(queue_.mutex); queue_.is_stopped) return;
    channel->WaitForStateChange(state, now() + 20ms);
  }
  const Lock measuring(capacity_.mutex);
  if (capacity_.threads == 0) {
    grpc::ClientContext context;
    context.set_deadline(now() + 2s);
    v1::GetStatusResponse status;
    const Clock::time_point asked_at = Clock::now();
    if (Stub(channel).GetStatus(&context, {}, &status).ok()) capacity_.threads = status.threads();
    capacity_.round_trip = Clock::now() - asked_at;
    // A name's other addresses get a moment to connect, or the first would get every stream.
    if (capacity_.is_shared) channel->WaitForStateChange(GRPC_CHANNEL_READY, now() + 100ms);
  }
  const Lock lock(queue_.mutex);
  window_ = least_window_ = std::max<size_t>(1, 2 * capacity_.threads);
  quick_ = capacity_.round_trip + 100ms;
}

// This thread reads the stream while a second one writes.
grpc::Status StreamWorker::RunStream(Stub stub) {
  grpc::ClientContext context;
  std::unique_ptr<Stream> stream;
  {
    std::jthread sender;
    const absl::Cleanup end_sender = [&] {
      const Lock lock(queue_.mutex);
      if (std::uncaught_exceptions() > 0) context.TryCancel();  // The sender may be in a Write.
      context_ = nullptr;
      is_sending_ = false;
      queue_.has_work.notify_all();
    };
    Lock lock(queue_.mutex);
    if (queue_.is_stopped) return grpc::Status::CANCELLED;
    context_ = &context;
    is_sending_ = true;
    lock.unlock();
    stream = stub.SolveBatch(&context);
    sender = std::jthread([&] { Send(*stream); });
    for (v1::SolveBatchResponse response; stream->Read(&response);) Receive(response);
  }
  const grpc::Status status = stream->Finish();
  return status.ok() ? CutShort() : status;
}

// How many more queries the stream may take. At the end of a batch, each gets no more than its
// share.
size_t StreamWorker::Room() const {
  const size_t streams = std::max(1, queue_.streams - queue_.failed_streams);
  const size_t most = queue_.streams == 1
                          ? SIZE_MAX
                          : std::min(window_, (queue_.unanswered + streams - 1) / streams);
  return std::min({most - std::min(most, sent_.size()), queue_.waiting.size(), kBurst});
}

void StreamWorker::Send(Stream& stream) {
  std::vector<v1::SolveBatchRequest> burst;
  for (Lock lock(queue_.mutex);; lock.lock()) {
    queue_.has_work.wait(lock, [&] { return !is_sending_ || queue_.is_stopped || Room() > 0; });
    if (!is_sending_ || queue_.is_stopped) break;
    const size_t count = Room();
    burst.resize(std::max(burst.size(), count));
    const Clock::time_point now = Clock::now();
    for (size_t i = 0; i < count; ++i, queue_.waiting.pop_front()) {
      const Query& query = *sent_.emplace_back(queue_.waiting.front(), now).first;
      burst[i] = query.request;
      if (query.best && !query.best->blank_moves().empty())
        burst[i].mutable_request()->set_known_blank_moves(query.best->blank_moves());
    }
    lock.unlock();
    for (size_t i = 0; i < count; ++i) {
      grpc::WriteOptions options;
      if (i + 1 < count) options.set_buffer_hint();  // It travels with the next.
      if (!stream.Write(burst[i], options)) return;
    }
  }
  stream.WritesDone();
}

void StreamWorker::Receive(v1::SolveBatchResponse& response) {
  const Lock lock(queue_.mutex);
  // A reply of a kind that only a newer daemon knows is ignored.
  if (queue_.is_stopped || response.kind_case() == 0) return;
  if (sent_.empty()) throw std::runtime_error("the server answered a board that was not sent");
  const auto [query, sent_at] = sent_.front();
  if (IsRefusal(response) && !query->first_refused_at) query->first_refused_at = Clock::now();
  if (IsRefusal(response) &&
      !(response.has_error() && sent_at > *query->first_refused_at + kRefusalPatience)) {
    v1::Progress report;
    report.set_metric(response.response().metric());
    report.set_lower_bound(response.response().lower_bound());
    report.set_blank_moves(response.response().blank_moves());
    if (response.has_response()) Merge(*query, std::move(report));
    refused_.push_back(query);
    sent_.pop_front();
    is_sending_ = false;
    return queue_.has_work.notify_all();
  }
  retry_.Succeed();
  queue_.failed_streams -= std::exchange(has_failed_, false);
  if (response.has_progress()) return Merge(*query, std::move(*response.mutable_progress()));
  query->answer = std::move(response);
  sent_.pop_front();
  // Waking a thread costs more than a quick board, so each is woken for many at once.
  if (--queue_.unanswered % kBurst == 0) queue_.has_answers.notify_all();
  if (queue_.streams == 1) return;
  window_ = Clock::now() - sent_at < quick_ ? std::min(window_ + 1, kMaxWindow)
                                            : std::max(window_ / 2, least_window_);
  if (sent_.size() <= std::max(window_ / 2, least_window_)) queue_.has_work.notify_all();
}

}  // namespace puzzle::cli
