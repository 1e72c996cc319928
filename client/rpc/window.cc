#include "client/rpc/window.h"

#include <utility>

namespace puzzle::cli {

std::shared_ptr<Ticket> Window::Add(Entry entry) {
  load_ += Load(entry);
  auto ticket = tickets_.emplace_back(std::make_shared<Ticket>(Ticket{std::move(entry)}));
  if (!ticket->entry.board) {
    v1::SolveBatchResponse answer;
    answer.mutable_error()->set_reason("INVALID_BOARD");
    answer.mutable_error()->set_message(ticket->entry.fault);
    Answer(*ticket, answer);
  }
  return ticket;
}

void Window::EndInput() {
  input_ended_ = true;
  share_read_ = 1;
  if (tickets_.empty()) Stop();
}

void Window::Answer(Ticket& ticket, const v1::SolveBatchResponse& answer) {
  if (stopped_) return;
  if (&ticket != tickets_.front().get()) {
    ticket.answer = std::make_unique<v1::SolveBatchResponse>(answer);
    return;
  }
  Pass(answer);
  PassWaiting();
}

void Window::AnswerOldest(v1::Limit limit) {
  if (stopped_ || tickets_.empty() || !tickets_.front()->best) return;
  const v1::Progress& best = *tickets_.front()->best;
  const size_t length = best.blank_moves().size();
  const bool proven = length > 0 && length == best.lower_bound();
  v1::SolveBatchResponse answer;
  v1::SolveResponse& response = *answer.mutable_response();
  response.set_outcome(proven       ? v1::OUTCOME_OPTIMAL
                       : length > 0 ? v1::OUTCOME_SOLUTION
                                    : v1::OUTCOME_NO_SOLUTION_YET);
  if (!proven) response.set_limit(limit);
  response.set_blank_moves(best.blank_moves());
  response.set_lower_bound(best.lower_bound());
  if (length == 0) response.set_engine(best.engine());  // Reports do not say who found a solution.
  response.mutable_statistics()->set_nodes(best.nodes());
  response.mutable_statistics()->set_search_seconds(best.search_seconds());
  Pass(answer);
}

void Window::ReportProgress() {
  BatchProgress progress{.answered = answered_, .waiting = !tickets_.empty()};
  if (progress.waiting) {
    progress.search = tickets_.front()->best.get();
    if (share_read_) progress.share = *share_read_ * answered_ / (answered_ + tickets_.size());
  }
  listener_.OnProgress(progress);
}

void Window::Stop(std::exception_ptr failure) {
  if (std::exchange(stopped_, true)) return;
  failure_ = std::move(failure);
  room.notify_all();
  end.notify_all();
}

void Window::Pass(const v1::SolveBatchResponse& answer) {
  const std::shared_ptr<Ticket> ticket = std::move(tickets_.front());
  tickets_.pop_front();
  ++answered_;
  const bool had_room = HasRoom();
  load_ -= Load(ticket->entry);
  if (!had_room && HasRoom()) room.notify_all();
  if (!listener_.OnAnswer(ticket->entry, answer)) Stop();
}

void Window::PassWaiting() {
  while (!stopped_ && !tickets_.empty() && tickets_.front()->answer)
    Pass(*tickets_.front()->answer);
  if (!tickets_.empty()) return;
  ReportProgress();
  if (input_ended_) Stop();
}

}  // namespace puzzle::cli
