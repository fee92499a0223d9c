#pragma once

#include <stagesim/settings.hpp>

#include <string>
#include <string_view>
#include <thread>

namespace stagesim::tools::console {

/// The stream, standard output by default, is a terminal that takes colour, and NO_COLOR is not set.
bool uses_colour(int descriptor = 1);

/// Throws an Error if standard output does not take it all.
void print(std::string_view text);

/// While it lives, Ctrl-C sets the monitor's stop request, and a terminal shows the progress of a long run.
class Watch {
public:
    explicit Watch(std::string activity);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    static Monitor& monitor();

private:
    void (*earlier_handler_)(int);
    std::jthread display_;
};

} // namespace stagesim::tools::console
