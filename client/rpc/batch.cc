#include "client/rpc/batch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include "client/failure.h"
#include "client/input/board_reader.h"
#include "client/rpc/stream_worker.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;

constexpr size_t kChunkSize = 128;  // Entries that are read before the buffer is locked again.

// Reads all entries into the buffer, and gives each board to the worker that has the fewest.
void ReadInput(Source& source, std::optional<Size> size, ReorderBuffer& buffer,
               std::deque<StreamWorker>& workers) try {
  std::vector<Entry> chunk;
  // Returns false if the batch has stopped.
  const auto dispatch = [&](bool last) {
    Lock lock(buffer.mutex);
    buffer.WaitForRoom(lock);
    if (buffer.stopped()) return false;
    for (Entry& entry : chunk) {
      auto pending = buffer.Add(std::move(entry));
      if (pending->entry.board)
        std::ranges::min_element(workers, {}, &StreamWorker::load)->Add(std::move(pending));
    }
    chunk.clear();
    buffer.NoteInput(source.ShareRead(), last);
    std::ranges::for_each(workers, &StreamWorker::Wake);
    return true;
  };
  source.before_waiting = [&] { dispatch(/*last=*/false); };
  const absl::Cleanup forget = [&] { source.before_waiting = nullptr; };
  BoardReader reader(source, size);
  while (std::optional<Entry> entry = reader.Next()) {
    chunk.push_back(std::move(*entry));
    if (chunk.size() == kChunkSize && !dispatch(/*last=*/false)) return;
  }
  dispatch(/*last=*/true);
} catch (...) {
  const Lock lock(buffer.mutex);
  buffer.Stop(std::current_exception());
}

}  // namespace

void SolveBatch(Source& source, std::optional<Size> size, const v1::SolveRequest& request,
                Connection& connection, BatchListener& listener) {
  ReorderBuffer buffer(listener);
  std::deque<StreamWorker> workers;
  std::jthread reader;
  Lock lock(buffer.mutex);
  const absl::Cleanup end_threads = [&] {
    buffer.Stop();
    source.Close();
    std::ranges::for_each(workers, &StreamWorker::Close);
  };
  for (int i = 0; i < connection.route().streams; ++i)
    workers.emplace_back(buffer, connection, request);
  reader = std::jthread([&] { ReadInput(source, size, buffer, workers); });

  while (!buffer.changed.wait_for(lock, 50ms, [&] { return buffer.stopped(); })) {
    if (Interrupted()) {
      buffer.AnswerOldest(v1::LIMIT_UNSPECIFIED);
      buffer.Stop();
    }
    buffer.ReportProgress();
  }
  if (buffer.failure()) std::rethrow_exception(buffer.failure());
}

}  // namespace puzzle::cli
