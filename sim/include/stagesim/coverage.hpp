#pragma once

#include <map>
#include <string>
#include <vector>

namespace stagesim {

/// Which lines of a kernel some work-item reached. A verdict says nothing of the others.
struct Coverage {
    struct Line {
        bool is_reached = false;
        bool has_barrier = false;
        bool is_barrier_reached = false;

        void add(const Line& other) {
            is_reached = is_reached || other.is_reached;
            has_barrier = has_barrier || other.has_barrier;
            is_barrier_reached = is_barrier_reached || other.is_barrier_reached;
        }
        bool operator==(const Line&) const = default;
    };

    /// The lines that hold code, by the file's path and the line's number.
    std::map<std::string, std::map<unsigned, Line>> files;
    /// Whether any work-item reached an access to memory that others can see, or a `printf`.
    bool touches_memory = false;

    /// Adds what another launch reached.
    void add(const Coverage& other);
    std::vector<unsigned> unreached_lines(const std::string& file) const;
    std::vector<unsigned> unreached_barriers(const std::string& file) const;

    bool operator==(const Coverage&) const = default;
};

} // namespace stagesim
