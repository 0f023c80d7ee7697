#pragma once

#include <stdexcept>

namespace roost {

/// The base of every exception that Roost throws. The message names the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument or a file is malformed, or past a stated limit. Nothing was changed.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The device has too little memory, or its `memory_limit` was reached. Matrices keep their values.
class MemoryError : public Error {
 public:
  using Error::Error;
};

/// The device that was asked for is not there, or a CUDA call failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace roost
