/* The plugin ABI of puzzled: all that a search engine needs.
 *
 * An engine is a shared library that exports one symbol, `puzzle_engine_entry`. The daemon (the
 * host) validates each request, answers solved and unsolvable boards itself, and hands the rest to
 * an engine, which reports what it learns as it goes: solutions, and proven lower bounds. A
 * solution is shortest when the two meet, whichever engines they came from.
 *
 * Threads, memory and tables belong to the host; an engine borrows them through `puzzle_host`.
 *
 * Within one PUZZLE_ABI_VERSION, structs only grow at their end, and each carries its own size. The
 * host reads only as much of your structs as their struct_size says, and takes later fields for
 * zero. So an engine runs on older and newer hosts alike. Zero the fields that you do not set.
 *
 * Threading rules:
 *   [concurrent]  The host calls it on any thread, for many requests at once.
 *   [any-worker]  Call it from the thread that the host called you on, or in a parallel_for task.
 *   [main-worker] Call it only from the thread that the host called you on, outside parallel_for.
 * No exception or longjmp may cross this interface. */
#ifndef PUZZLE_ENGINE_H_
#define PUZZLE_ENGINE_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PUZZLE_ABI_VERSION 1u

/* The upper bound while no solution is known and any length is welcome. */
#define PUZZLE_NO_BOUND 0x7fffffffu

/* A move is one byte: the way that the BLANK goes, by one cell. The opposite of m is 3 - m. */
enum { PUZZLE_UP = 0, PUZZLE_LEFT = 1, PUZZLE_RIGHT = 2, PUZZLE_DOWN = 3 };

/* How a call into an engine ended. */
typedef int32_t puzzle_status;
enum {
  PUZZLE_OK = 0,            /* It finished, gave up, or stopped because poll said so. */
  PUZZLE_OUT_OF_MEMORY = 1, /* It cannot go on within the budget. What it reported stands. */
  PUZZLE_FAILED = 2         /* The request fails. Say why through report_error. */
};

/* Features. Each is a flag of the problems that use it, and a capability of the engines that
 * understand it. An engine gets no problem with a feature that it has not declared. */
enum {
  /* Lengths and bounds count whole slides: a run of moves in one direction counts once. */
  PUZZLE_SLIDES = 1u << 8,
  /* The goal has identical tiles or open cells, as the problem's `goal` says. */
  PUZZLE_CLASSES = 1u << 9
};

/* In a problem's goal: a cell that takes any piece. */
#define PUZZLE_OPEN 0xffffu

/* The other flags of a problem. */
enum {
  /* Another engine can use the time that you leave: return as soon as you foresee that
   * seconds_left will not suffice. You may be called again, with the bounds reached so far. */
  PUZZLE_MAY_GIVE_UP = 1u << 0
};

/* A solvable board that is not yet solved. Cells are numbered from 0 in reading order, and each
 * piece is named after the cell where it belongs, so the goal is always cells[i] == i. The blank is
 * the piece named `blank_home`. The host turns and mirrors boards so that width >= height and
 * blank_home is the least cell of its symmetry class: cell 0 for any corner.
 *
 * With PUZZLE_CLASSES, the board is solved when each goal[i] is cells[i] or PUZZLE_OPEN. Identical
 * tiles share the name of the first cell that needs one, and there may be more of them than such
 * cells. Tiles that no cell needs are all named after the first open cell. If no cell needs the
 * blank, it may end on any open cell, and blank_home is the last of those. */
typedef struct puzzle_problem {
  uint32_t struct_size;
  uint32_t width;  /* 1 to 100 */
  uint32_t height; /* 1 to 100 */
  uint32_t blank_home;
  const uint16_t* cells; /* width * height pieces, valid until the call returns */
  uint32_t flags;
  const uint16_t* goal; /* Like cells. Read it only with PUZZLE_CLASSES. */
  /* In one part of a split proof: the moves that have led to this board. Ignoring them is always
   * right. Else, sort whole solutions by their length and then by their moves' codes. You may leave
   * out any solution that, with these moves before it, is not the first, and your lower bounds need
   * hold only for the first. Read these fields only if struct_size covers them. */
  const uint8_t* path;
  uint32_t path_length;
} puzzle_problem;

typedef struct puzzle_host puzzle_host;

/* A block of bytes that is slow to compute. The host builds it once for all callers, stores it on
 * disk, checks it, and evicts it when memory is short. */
typedef struct puzzle_table {
  uint32_t struct_size;
  /* Names the contents, which must depend on nothing else: put a version in it. 1 to 160 of the
   * characters a-z 0-9 . _ - with no dot first. Engines that use one key share one table. */
  const char* key;
  const char* description; /* A few words for progress lines and lists. */
  uint64_t size;           /* Bytes. */
  /* [concurrent] Writes the contents into `bytes`, which are zeroed and aligned to 4096. It may
   * outlive the request that asked, and has a host of its own, with no bounds and no time limit.
   * It must poll; the host discards what a stopped fill leaves. */
  puzzle_status (*fill)(const void* argument, const puzzle_host* host, void* bytes);
  const void* argument; /* For fill. Must stay valid for as long as the engine is loaded. */
  /* If this is not 0, fill gets a copy of so many bytes of `argument`, which then need not last.
   * Only a host that sends features does this. */
  uint64_t argument_size;
} puzzle_table;

/* How far the host goes for a table that is not in memory. */
typedef int32_t puzzle_table_mode;
enum {
  PUZZLE_TABLE_PEEK = 0,  /* Return NULL. */
  PUZZLE_TABLE_LOAD = 1,  /* Return NULL; if it is on disk, load it in the background. */
  PUZZLE_TABLE_BUILD = 2, /* Return NULL; load or build it in the background. */
  PUZZLE_TABLE_WAIT = 3   /* Load or build it, and wait. The time limit does not run meanwhile. */
};

/* One task of a parallel_for. `worker` is below host->threads, and differs between tasks that are
 * under way together, so it can index scratch space. */
typedef void (*puzzle_task)(void* argument, uint64_t index, uint32_t worker);

/* The host's services. Valid until the call that received it returns. */
struct puzzle_host {
  uint32_t struct_size;
  uint32_t threads; /* The most tasks that parallel_for runs at once. At least 1. */
  void* host_data;

  /* [any-worker] Adds `nodes` to the count of boards generated, and returns whether to go on. Once
   * false, it stays false: return promptly. Call it about every 0.1 to 1 ms in every long loop, and
   * hold no lock, because this is also where the host pauses you to let other requests through. */
  bool (*poll)(const puzzle_host* host, uint64_t nodes);

  /* [any-worker] The time until poll turns false, for planning. Infinite if there is no limit. It
   * may stand still while you are paused, so measure your speed by it and not by another clock. */
  double (*seconds_left)(const puzzle_host* host);

  /* [any-worker] No solution is shorter than this. Without features, it has the parity that all
   * solutions have. */
  uint32_t (*lower_bound)(const puzzle_host* host);

  /* [any-worker] Only solutions shorter than this are wanted: the best length known, or just past
   * the caller's limit on the length, or PUZZLE_NO_BOUND. The search ends when the bounds meet. */
  uint32_t (*upper_bound)(const puzzle_host* host);

  /* [any-worker] Returns the number of moves in the best solution known, or 0 if there is none,
   * and copies them to `moves` if they fit `capacity`. */
  uint32_t (*best_solution)(const puzzle_host* host, uint8_t* moves, uint32_t capacity);

  /* [any-worker] States that you have proven that no solution is shorter than `length`. */
  void (*report_lower_bound)(const puzzle_host* host, uint32_t length);

  /* [any-worker] Offers a solution, which the host copies and replays if it is an improvement. One
   * that does not solve the board fails the request. */
  void (*report_solution)(const puzzle_host* host, const uint8_t* moves, uint32_t count);

  /* [any-worker] In a table's fill: how much is done, from 0 to 1. */
  void (*report_progress)(const puzzle_host* host, double fraction);

  /* [any-worker] Says why the call is about to return PUZZLE_FAILED. The host copies the text. */
  void (*report_error)(const puzzle_host* host, const char* message);

  /* [any-worker] Takes bytes from the memory budget, before you allocate them; false if it has too
   * few. What you do not release goes back when the call returns. */
  bool (*reserve)(const puzzle_host* host, uint64_t bytes);
  void (*release)(const puzzle_host* host, uint64_t bytes);

  /* [main-worker] Runs task(argument, index, worker) for each index below `count`, starting them in
   * order, on this thread and on any that are free, and returns when all have returned. Tasks must
   * not wait for each other. Once poll is false, tasks that have not started may be skipped. */
  void (*parallel_for)(const puzzle_host* host, uint64_t count, puzzle_task task, void* argument);

  /* [any-worker; main-worker to WAIT] Returns the table's bytes, which stay valid until the call
   * that received this host returns, or NULL. Even WAIT gives NULL if the budget cannot hold the
   * table or the request ends first. The host copies what it needs of `table`. */
  const void* (*table)(const puzzle_host* host, const puzzle_table* table, puzzle_table_mode mode);
};

/* What an engine can do, besides the features. */
enum {
  PUZZLE_PROVES_SHORTEST = 1u << 0,   /* Given time and memory, it makes the bounds meet. */
  PUZZLE_IMPROVES_WITH_TIME = 1u << 1 /* It finds some solution quickly, then shorter ones. */
};

typedef struct puzzle_engine {
  uint32_t abi_version; /* PUZZLE_ABI_VERSION */
  uint32_t struct_size;
  const char* name;        /* What requests ask for: 1 to 32 of a-z 0-9 _ -, and not "auto". */
  const char* description; /* One line, in UTF-8. */
  uint32_t capabilities;
  uint32_t max_cells; /* The largest board that it takes; 10000 for all. */

  /* [concurrent] Roughly how many seconds solve would take on one thread to prove the shortest
   * solution or, if it proves nothing, to find its first; may be infinite. The host picks the
   * engine that names the least. Return 0 to promise an answer in microseconds with no waiting,
   * which skips the queue. Be as quick yourself; of the host, only read bounds and PEEK at tables.
   */
  double (*estimate)(const puzzle_problem* problem, const puzzle_host* host);

  /* [concurrent] Searches, and reports through the host, until the bounds meet or poll is false. */
  puzzle_status (*solve)(const puzzle_problem* problem, const puzzle_host* host);

  /* [concurrent] May be NULL. Waits for every table that helps with boards of this size, goal
   * and metric. Here alone, the problem's cells are solved. */
  puzzle_status (*prepare)(const puzzle_problem* problem, const puzzle_host* host);

  /* [concurrent] May be NULL. The bytes that solve must reserve to give any result on one thread.
   * The host delays a search until it has set that many aside. Be as quick as estimate. */
  uint64_t (*min_memory)(const puzzle_problem* problem);

  /* [concurrent] May be NULL. A short cut for judging a game, for an engine that has every board's
   * distance in a table. The `count` moves are legal. Write the exact distance of the problem's
   * board, which may be solved, and that after each move; or write nothing, and the host searches.
   * Only PEEK at tables. The problem has no features. */
  puzzle_status (*distances)(const puzzle_problem* problem, const puzzle_host* host,
                             const uint8_t* moves, uint32_t count, uint32_t* distances);
} puzzle_engine;

/* Define this in your engine. */
__attribute__((visibility("default"))) extern const puzzle_engine puzzle_engine_entry;

#ifdef __cplusplus
}
#endif

#endif /* PUZZLE_ENGINE_H_ */
