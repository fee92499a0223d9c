#pragma once

#include <string>
#include <string_view>

namespace stagesim::sim::report {

inline constexpr std::size_t terminal_columns = 80;

/// Text that cannot steer a terminal: control characters other than tab and newline, marks that reverse the
/// direction of writing, and bytes that are not UTF-8 each become U+FFFD.
std::string printable(std::string_view text);

/// One printable line of exactly this width: padded with blanks, or cut short with "...".
std::string fitted(std::string_view text, std::size_t columns);

enum class Ink { plain, strong, faint, red, yellow, green, cyan };

/// Builds text for a terminal. Whatever it is given is made printable and kept within the columns.
class Terminal {
public:
    explicit Terminal(bool uses_colour) : uses_colour_(uses_colour) {}

    /// Adds to the current line, cutting short what does not fit.
    Terminal& write(std::string_view text, Ink ink = Ink::plain);
    void end_line();
    /// Adds to the current line and ends it. Further lines start in the column where this text did.
    void wrap(std::string_view text, Ink ink = Ink::plain);
    /// Ends the current line with this text if all of it fits, and otherwise puts the text on a line of its
    /// own.
    void end_with(std::string_view text);
    /// Adds an empty line, unless the text is empty or already ends with one.
    void gap();

    const std::string& text() const { return text_; }

private:
    bool uses_colour_;
    std::string text_;
    std::size_t column_ = 0;
};

} // namespace stagesim::sim::report
