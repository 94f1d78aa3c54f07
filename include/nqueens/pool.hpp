// Lets other machines compute the units of a count or an audit, over any transport: MPI, Ray, or Dask as in
// nqueens.pool. The client sets Options::pool and calls count() or verify_run() as usual. Each worker calls serve().
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "nqueens/count.hpp"
#include "nqueens/options.hpp"

#pragma GCC visibility push(default)
namespace nqueens {

/// What a worker must know before it can compute units.
struct Order {
  /// These two are as in a ledger's header.
  std::string board;
  std::string scheme;
  /// A second engine that an audit asks for. If it is empty, or not for its devices, a worker takes its usual one.
  std::string engine;
  /// As in RunStatus. A worker does not use these.
  std::vector<std::string> wrong_devices;
};

/// Checked values from one device.
struct Delivery {
  /// Differs between any two devices, and between any two calls of serve().
  std::string id;
  /// These five are as in Contribution.
  std::string program;
  std::string binary;
  std::string host;
  std::string device;
  std::string engine;
  /// Since the device began to work on the order.
  double seconds = 0;
  /// Each unit's number and value.
  std::vector<std::pair<std::uint64_t, Count>> values;
};

/// The client's side of the transport. Both functions are called on the thread that called the library.
struct Pool {
  /// Gives the number and the relative cost of each unit that is wanted. Hand them out in this order, which keeps
  /// RunStatus::projection fair. An audit may begin several orders, each after the one before is complete.
  std::function<void(const Order&, std::span<const std::pair<std::uint64_t, double>>)> begin;
  /// Returns what has arrived, after waiting for at most a moment. A unit may arrive more than once.
  std::function<std::vector<Delivery>()> collect;
};

/// Works on the options' devices until the options' stop, and keeps its engines all that time. It calls `take` for more
/// units whenever it has none waiting, which should answer at once, even if with none. Throws InputError for an order
/// or a unit that this release does not know, and DeviceError once no device is left.
void serve(const Order& order, const std::function<std::vector<std::uint64_t>()>& take,
           const std::function<void(const Delivery&)>& deliver, const Options& options);

}  // namespace nqueens
#pragma GCC visibility pop
