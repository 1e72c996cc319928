#include "engines/anytime/sweep.h"

#include "engines/anytime/beam.h"
#include "engines/anytime/placer.h"

namespace puzzle {
namespace {

// The network alone would leave scattered faults, each a long trip for the blank. So this ranking
// also rewards the front, which is the first unsolved cell of the peeling and a node's progress,
// and keeps the blank near the tile that belongs there.
class SweepRanking : public NetworkRanking {
 public:
  SweepRanking(Size size, const Peeling& peeling, int count)
      : NetworkRanking(size, kTrainedNetwork, kConvexity),
        peeling_(peeling),
        count_(count),
        ranks_(layout().spots()) {
    for (int rank = 0; rank < size.cells(); ++rank) {
      homes_.push_back(layout().Spot(peeling.Cell(rank)));
      ranks_[homes_.back()] = rank;
    }
  }

  Node Root(const Position& position) const override {
    Node root = NetworkRanking::Root(position);
    root.progress = std::min(peeling_.Front(position), count_);
    return root;
  }

 private:
  static constexpr int kConvexity = Network::kMove / 20;
  static constexpr int kPerSolvedCell = Network::kMove * 11 / 10;
  static constexpr int kPerTileStep = Network::kMove * 7 / 10;
  static constexpr int kPerBlankStep = Network::kMove / 2;

  int FrontCost(int front, int tile, int blank) const {
    const int carry = layout().TileWith(homes_[front] - tile).distance;
    const int fetch = layout().TileWith(tile - blank).distance;
    return kPerTileStep * carry + kPerBlankStep * fetch - kPerSolvedCell * front;
  }

  void Score(const Node& parent, const Field& field, std::span<Node> children) const override {
    NetworkRanking::Score(parent, field, children);
    const int blank = field.blank();
    const int before = FrontCost(parent.progress, field.Where(homes_[parent.progress]), blank);
    for (Node& child : children) {
      const int next = blank + layout().Step(MoveAt(child.path, 0));
      const auto tile_of = [&](int rank) {
        const int spot = field.Where(homes_[rank]);
        return spot == next ? blank : spot;
      };
      int front = std::min(parent.progress, ranks_[next]);
      while (front < count_ && tile_of(front) == homes_[front]) ++front;
      child.progress = front;
      child.score += FrontCost(front, tile_of(front), next) - before;
    }
  }

  const Peeling& peeling_;
  int count_;
  std::vector<int> homes_;  // Spots, by rank.
  std::vector<int> ranks_;  // By spot.
};

}  // namespace

bool Sweep(Host host, const Peeling& peeling, int count, Trail& trail, const Allowance& allowance) {
  // The levels without an advance of the front after which the beam has stalled.
  const int patience = 60 + trail.size().width;
  Pace pace(allowance.seconds);
  const SweepRanking ranking(trail.size(), peeling, count);
  Beam beam(host, ranking, allowance.width, allowance.threads);
  Placer placer(peeling, trail);
  while (peeling.Front(trail.position()) < count && !pace.late()) {
    beam.Start(trail.position());
    int record = beam.best().progress;
    int record_depth = 0;
    while (record < count && beam.depth() - record_depth < patience && !pace.late()) {
      const double levels = 4.0 * (count - record) + beam.best().distance + patience;
      if (!beam.Step(pace.Width(beam, levels))) break;
      if (beam.best().progress > record) {
        record = beam.best().progress;
        record_depth = beam.depth();
      }
    }
    trail.Slide(beam.MovesTo(beam.best()));
    if (!host.Poll() || !placer.Place(std::min(count, record + 1), host)) return false;
  }
  return placer.Place(count, host);
}

}  // namespace puzzle
