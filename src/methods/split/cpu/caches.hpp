// What the threads of one CPU engine share: caches of limited size for the placements of whole classes.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "methods/split/cpu/classes.hpp"
#include "methods/split/cpu/slice_batch.hpp"
#include "methods/split/cpu/time_model.hpp"
#include "methods/split/cpu/vector_loops.hpp"

namespace nqueens::split {

/// A *group* is all placements of up to eight rows of one class that use exactly one given set of columns.
class Groups {
 public:
  static constexpr std::size_t bytes_for(int columns, std::size_t sets, std::size_t codes) {
    return sizeof(Range) * bit(columns) + sizeof(Mask) * sets + sizeof(Code) * (codes + kOverrun);
  }

  [[nodiscard]] bool has(Mask columns) const { return ranges_[columns].begin != kUnknown; }
  std::span<const Code> operator[](Mask columns) const {
    return codes_.codes().subspan(ranges_[columns].begin, ranges_[columns].size);
  }

  /// Cached groups come from main memory, and are too short for the hardware prefetcher.
  void prefetch(Mask columns) const {
    const Code* const first = (*this)[columns].data();
    for (const std::size_t code : {0, 16, 32}) __builtin_prefetch(first + code);
  }

  /// Forgets every group, and prepares for a class with `columns` columns.
  void reset(int columns) {
    for (const Mask set : known_) ranges_[set] = {};
    known_.clear();
    codes_.clear();
    if (ranges_.size() < bit(columns)) ranges_.resize(bit(columns));
  }

  /// Returns room to write a new group of up to `size` codes. May move the existing groups.
  Code* make_room(std::size_t size) { return codes_.make_room(size); }

  void add(Mask columns, std::size_t size) {
    ranges_[columns] = {static_cast<std::uint32_t>(codes_.size()), static_cast<std::uint32_t>(size)};
    codes_.advance(size);
    known_.push_back(columns);
  }

 private:
  /// 32 bits are enough: there are fewer than 2 * 16! / 8! < 2^31 placements of up to eight rows.
  struct Range {
    std::uint32_t begin = kUnknown;
    std::uint32_t size = 0;
  };
  static constexpr std::uint32_t kUnknown = ~std::uint32_t{0};

  CodeList codes_;
  /// Each group's place in codes_, indexed by its set of columns.
  std::vector<Range> ranges_;
  std::vector<Mask> known_;
};

/// A reservation of bytes in a capped counter, released on destruction.
class Charge {
 public:
  Charge(std::atomic<std::size_t>& held, std::size_t capacity) : held_(held), capacity_(capacity) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { held_ -= bytes_; }

  /// Returns false, and adds nothing, if that would pass the cap.
  bool add(std::size_t bytes) {
    std::size_t held = held_;
    do {
      if (bytes > capacity_ - held) return false;
    } while (!held_.compare_exchange_weak(held, held + bytes));
    bytes_ += bytes;
    return true;
  }

 private:
  std::atomic<std::size_t>& held_;
  std::size_t capacity_;
  std::size_t bytes_ = 0;
};

/// A cache of limited size for the groups or the suffix lists of whole classes.
///
/// A list is cached only once the parts of it that callers built for themselves add up to a whole list, and it evicts
/// only lists not used since its own previous use. Plain LRU would never hit when a ring's lists slightly exceed the
/// capacity, as every batch cycles through them. The lock is taken once per table, and never held while building.
template <typename List>
class ListCache {
 public:
  using Found = std::shared_ptr<const List>;
  /// Fills a list and charges for it. Returns false if the charge was refused.
  using Make = std::function<bool(List&, Charge&)>;

  explicit ListCache(std::size_t capacity) : capacity_(capacity) {}

  /// Returns the cached list, or null if the caller should build the part that it needs, which is the fraction `share`.
  /// To cache a list of about `bytes`, one thread calls `make` while the others wait.
  Found find(std::uint64_t key, double share, std::size_t bytes, const Make& make) {
    if (bytes > capacity_) return nullptr;
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    const std::uint64_t previous_use = std::exchange(entry.last_use, ++uses_);
    if (entry.list.valid()) {
      stored_.splice(stored_.end(), stored_, entry.position);
      const std::shared_future<Found> list = entry.list;
      lock.unlock();
      return list.get();
    }
    if (std::exchange(entry.built_share, entry.built_share + share) < 1 || !make_room(bytes, previous_use))
      return nullptr;
    std::promise<Found> promise;
    entry.list = promise.get_future();
    entry.position = stored_.insert(stored_.end(), &entry);
    lock.unlock();
    return keep_promise(promise, make);
  }

  [[nodiscard]] std::size_t bytes_held() const { return held_; }

 private:
  struct Entry {
    double built_share = 0;
    std::uint64_t last_use = 0;
    /// valid() while the entry is in stored_. Its value is null if `make` failed.
    std::shared_future<Found> list;
    typename std::list<Entry*>::iterator position;
  };

  struct Stored {
    Stored(std::atomic<std::size_t>& held, std::size_t capacity) : charge(held, capacity) {}

    Charge charge;
    List list;
  };

  bool make_room(std::size_t bytes, std::uint64_t idle_since) {
    while (bytes > capacity_ - held_) {
      if (stored_.empty() || stored_.front()->last_use > idle_since) return false;
      stored_.front()->list = {};
      stored_.front()->built_share = 0;
      stored_.pop_front();
    }
    return true;
  }

  Found keep_promise(std::promise<Found>& promise, const Make& make) {
    Found found;
    try {
      const auto stored = std::make_shared<Stored>(held_, capacity_);
      if (make(stored->list, stored->charge)) found = Found(stored, &stored->list);
    } catch (...) {
      promise.set_value(nullptr);
      throw;
    }
    promise.set_value(found);
    return found;
  }

  const std::size_t capacity_;
  std::atomic<std::size_t> held_ = 0;
  std::mutex mutex_;
  std::uint64_t uses_ = 0;
  std::unordered_map<std::uint64_t, Entry> entries_;
  /// Least recently used first.
  std::list<Entry*> stored_;
};

/// The suffix lists of all prefixes of a second class, in the order of for_each_prefix.
using SuffixLists = std::vector<std::vector<Line>>;

struct SharedCaches {
  /// `whole` says whether the job is a whole count.
  SharedCaches(const Board& board, Weighting weighting, std::size_t cache_bytes, bool whole)
      : sets(board, weighting),
        model(board.size(), whole ? cache_bytes : 0),
        groups(cache_bytes / 4),
        suffix_lists(cache_bytes / 4 * 3) {}

  const VectorLoops& loops = vector_loops();
  const ColumnSets sets;
  const TableModel model;
  ListCache<Groups> groups;
  ListCache<SuffixLists> suffix_lists;
};

/// Fills a table by the join of join.cpp, and keeps its buffers for the next. JoinShape::suits must hold for the
/// classes. The cells must come from SharedCaches::sets, whose order the cached lists use.
using Join = std::function<void(const TableRequest&, const JoinShape&, ProgressPoller&)>;

/// Needs a CPU with vectors: otherwise the joins in SharedCaches::loops are null.
Join make_join(SharedCaches& caches);

}  // namespace nqueens::split
