#pragma once

#include <csignal>

namespace roost::cli {

/// While it lives, Ctrl-C only asks to stop, so that a solve can end between iterations and report how far it got.
/// Work that does not ask in time (a set-up across ranks) is given half a second, and then the process ends anyway.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  /// Ends the process, as Ctrl-C would have, if that was asked for.
  ~DeferredInterrupt();

  static bool requested();

 private:
  void (*previous_)(int);
};

}  // namespace roost::cli
