#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// C++ does not tell a library what its objects are called, so the recorder reads the names off the source. It
// looks at one line at a time, and a name that it misses changes only how a listing reads.
namespace stagesim::dsl::detail {

using Tokens = std::vector<std::string_view>;

bool is_word_character(char character);

/// Words and single punctuation marks, without comments and strings.
Tokens tokens_of(std::string_view line);

/// A file's text without its byte-order mark; empty if it cannot be read.
std::string read_source(const std::string& path);

std::vector<std::string> lines_of(const std::string& text);

/// "in" and "n", from "Global<vec<int, 2>> in, Value<int> n". A parameter with no name gives an empty one.
std::vector<std::string> parameter_names(std::string_view declarations);

struct Declarator {
    std::string name;
    /// Where the name starts, from 1.
    std::size_t column = 0;
    bool is_array = false;
    bool has_initializer = false;
};

/// `low` and `high`, from "Var<int> low = 0, high = n;". Nothing for a line that is no declaration.
std::vector<Declarator> declarators_in(std::string_view line);

/// Whether the next line starts something new.
bool ends_statement(std::string_view line);

/// Whether the line has `KEYWORD(...);` with no Else after it.
bool has_empty_statement(std::string_view line, std::string_view keyword);

/// Whether a path is a library's header, as for a variable that a container copies. Its lines are not the
/// user's.
bool is_library_file(std::string_view path);

bool mentions(std::string_view line, std::string_view word);

/// Whether the block of the If on the first line has a C++ `continue` that belongs to no loop inside it.
bool has_stray_continue(std::span<const std::string> lines);

} // namespace stagesim::dsl::detail
