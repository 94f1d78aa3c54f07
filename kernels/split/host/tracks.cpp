#include "kernels/split/host/tracks.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace nqueens::cuda::split_kernel {
namespace {

class TrackLister {
 public:
  TrackLister(const Geometry& geometry, bool shared)
      : geometry_(geometry),
        shared_(shared),
        most_slices_(shared ? geometry.track_slices() : 1),
        width_(geometry.n / 2),
        listed_(bit(width_)) {}

  std::vector<ListedTrack> list() {
    std::vector<ListedTrack> tracks;
    for (Mask slice = 0; slice < bit(width_); ++slice) {
      while (!listed_[slice]) {
        for (const Mask member : tracks.emplace_back(best_track_near(slice)).slices) {
          listed_[member] = listed_[twin_of(member)] = true;
        }
      }
    }
    return tracks;
  }

 private:
  [[nodiscard]] Mask next_after(Mask slice) const { return width_ == 0 ? slice : rotated(slice, width_ - 1, width_); }

  [[nodiscard]] Mask twin_of(Mask slice) const {
    return shared_ ? split::pack_odd(split::twin_of(split::unpack_odd(slice), geometry_.n)) : slice;
  }

  /// Of the tracks that start at a rotation of `slice`, the longest, and then the one with the fewest sweeps.
  [[nodiscard]] ListedTrack best_track_near(Mask slice) const {
    std::vector<ListedTrack> tracks;
    for (; std::ssize(tracks) < most_slices_; slice = next_after(slice)) tracks.push_back(track_from(slice));
    return std::move(*std::ranges::min_element(tracks, {}, [](const ListedTrack& track) {
      return std::pair(-std::ssize(track.slices), track.white.size() + track.black.size());
    }));
  }

  [[nodiscard]] ListedTrack track_from(Mask slice) const {
    ListedTrack track;
    for (std::uint8_t place = 0; place < most_slices_; ++place, slice = next_after(slice)) {
      const Mask twin = twin_of(slice);
      const auto stands_for_it = [&](Mask other) { return other == slice || other == twin; };
      if (listed_[slice] || std::ranges::any_of(track.slices, stands_for_it)) break;
      track.slices.push_back(slice);
      add_slice(track.white, place, slice, twin != slice);
      add_slice(track.black, place, complement(slice, width_), twin != slice);
    }
    return track;
  }

  /// Reflecting a twin's queens by c -> n - 2 - c gives this slice's columns, except that n - 1 becomes -1. So the
  /// colour that lacks column n - 1 has the same table in both slices. The other adds the twin's table to its own.
  void add_slice(std::vector<Sweep>& sweeps, std::uint8_t place, Mask odd_columns, bool with_twin) const {
    const Mask columns = odd_columns << 1;
    if (with_twin && contains(columns, width_)) {
      add_window(sweeps, place, columns - bit(width_) + 1);
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1, .resumes = true});
    } else {
      add_window(sweeps, place, columns);
    }
  }

  /// The last sweep takes the window if its first class stands on the same columns as seen from there.
  void add_window(std::vector<Sweep>& sweeps, std::uint8_t place, Mask columns) const {
    if (!sweeps.empty() && sweeps.back().windows < geometry_.windows &&
        sweeps.back().columns == columns << sweeps.back().windows) {
      ++sweeps.back().windows;
    } else {
      sweeps.push_back({.columns = columns, .first_slice = place, .windows = 1});
    }
  }

  const Geometry& geometry_;
  bool shared_;
  int most_slices_;
  int width_;
  std::vector<bool> listed_;
};

}  // namespace

std::vector<ListedTrack> list_tracks(const Geometry& geometry, bool shared) {
  return TrackLister(geometry, shared).list();
}

}  // namespace nqueens::cuda::split_kernel
