#include "client/rpc/batch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include "client/input/board_reader.h"
#include "client/interrupt.h"
#include "client/rpc/lane.h"
#include "client/rpc/window.h"

namespace puzzle::cli {
namespace {

using namespace std::chrono_literals;
using Lock = std::unique_lock<std::mutex>;

// Reads entries into the window, several for each turn of its lock, and deals them to the lanes.
class Feeder {
 public:
  Feeder(Source& source, Window& window, std::deque<Lane>& lanes)
      : source_(source), window_(window), lanes_(lanes) {}

  void Run(std::optional<Size> size) try {
    source_.before_waiting = [this] { Deal(); };
    const absl::Cleanup forget = [this] { source_.before_waiting = nullptr; };
    BoardReader reader(source_, size);
    while (std::optional<Entry> entry = reader.Next()) {
      entries_.push_back(std::move(*entry));
      if (entries_.size() == kHandful && !Deal()) return;
    }
    Deal(/*last=*/true);
  } catch (...) {
    const Lock lock(window_.mutex);
    window_.Stop(std::current_exception());
  }

 private:
  static constexpr size_t kHandful = 128;

  // False if the batch has stopped.
  bool Deal(bool last = false) {
    Lock lock(window_.mutex);
    if (window_.IsFull()) {
      window_.room.wait(lock, [&] { return window_.stopped() || window_.HasRoom(); });
    }
    if (window_.stopped()) return false;
    for (Entry& entry : entries_) {
      auto ticket = window_.Add(std::move(entry));
      if (ticket->entry.board)
        std::ranges::min_element(lanes_, {}, &Lane::load)->Add(std::move(ticket));
    }
    entries_.clear();
    window_.SetShareRead(source_.ShareRead());
    if (last) window_.EndInput();
    std::ranges::for_each(lanes_, &Lane::Wake);
    return true;
  }

  Source& source_;
  Window& window_;
  std::deque<Lane>& lanes_;
  std::vector<Entry> entries_;
};

}  // namespace

void SolveBatch(Source& source, std::optional<Size> size, const v1::SolveRequest& request,
                Connection& connection, BatchListener& listener) {
  Window window(listener);
  std::deque<Lane> lanes;
  std::jthread feeder;
  Lock lock(window.mutex);
  const absl::Cleanup end_threads = [&] {
    window.Stop();
    source.Close();
    std::ranges::for_each(lanes, &Lane::Close);
  };
  for (int i = 0; i < connection.route().streams; ++i)
    lanes.emplace_back(window, connection, request);
  feeder = std::jthread([&] { Feeder(source, window, lanes).Run(size); });

  while (!window.end.wait_for(lock, 50ms, [&] { return window.stopped(); })) {
    if (Interrupted()) {
      window.AnswerOldest(v1::LIMIT_UNSPECIFIED);
      window.Stop();
    }
    window.ReportProgress();
  }
  if (window.failure()) std::rethrow_exception(window.failure());
}

}  // namespace puzzle::cli
