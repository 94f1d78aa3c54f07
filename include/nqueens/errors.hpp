// The exceptions that nqueens throws. Each what() is one line, fit to show to a user.
#pragma once

#include <stdexcept>

#pragma GCC visibility push(default)
namespace nqueens {

/// The base of every error below.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument, a file or a folder is not allowed. Nothing was changed.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A GPU that was asked for is missing, cannot be used, or failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A run's folder could not be read or written, as on a full disk. What was saved before is intact.
class StorageError : public Error {
 public:
  using Error::Error;
};

/// Values that must be equal are not, so one of them is wrong.
class MismatchError : public Error {
 public:
  using Error::Error;
};

/// There is no total yet: the count was stopped, or other shards have work left.
class UnfinishedError : public Error {
 public:
  using Error::Error;
};

/// A number does not fit the type that must hold it.
class OverflowError : public Error {
 public:
  using Error::Error;
};

}  // namespace nqueens
#pragma GCC visibility pop
