#include "isa/frontends/dsl/source_text.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace stagesim::dsl::detail {

bool is_word_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

Tokens tokens_of(std::string_view line) {
    Tokens tokens;
    const auto skip_past = [&](std::size_t from, std::string_view end) {
        line.remove_prefix(std::min(std::min(line.find(end, from), line.size()) + end.size(), line.size()));
    };
    while (!line.empty() && !line.starts_with("//")) {
        if (line.starts_with("/*")) {
            skip_past(2, "*/");
        } else if (line.starts_with('"')) {
            skip_past(1, "\"");
        } else {
            const std::size_t word = std::ranges::find_if_not(line, is_word_character) - line.begin();
            const std::size_t length = std::max<std::size_t>(word, 1);
            if (std::isspace(static_cast<unsigned char>(line.front())) == 0) {
                tokens.push_back(line.substr(0, length));
            }
            line.remove_prefix(length);
        }
    }
    return tokens;
}

namespace {

/// The tokens outside all brackets, with the opening brackets themselves.
Tokens outermost(std::span<const std::string_view> tokens, std::string_view opening,
                 std::string_view closing) {
    Tokens outer;
    int depth = 0;
    for (const std::string_view token : tokens) {
        if (depth == 0) {
            outer.push_back(token);
        }
        depth += opening.find(token) != std::string_view::npos ? 1 : 0;
        depth -= closing.find(token) != std::string_view::npos ? 1 : 0;
    }
    return outer;
}

/// The position after a leading `auto` or `Var<...>`; 0 if the line starts otherwise.
std::size_t end_of_type(const Tokens& tokens) {
    std::size_t next = !tokens.empty() && tokens.front() == "const" ? 1 : 0;
    if (next == tokens.size()) {
        return 0;
    }
    const std::string_view type = tokens[next++];
    if (type != "auto" && type != "Var" && type != "Value" && type != "Pointer" && type != "Event") {
        return 0;
    }
    for (int depth = 0; next < tokens.size() && (depth > 0 || tokens[next] == "<"); ++next) {
        depth += tokens[next] == "<" ? 1 : 0;
        depth -= tokens[next] == ">" ? 1 : 0;
    }
    return next;
}

void add_declarators(const Tokens& statement, std::string_view line, std::vector<Declarator>& declarators) {
    const std::size_t first = end_of_type(statement);
    const Tokens outer = first == 0 ? Tokens() : outermost(std::span(statement).subspan(first), "([{", ")]}");
    const std::size_t earlier = declarators.size();
    for (std::size_t next = 0; next + 1 < outer.size(); ++next) {
        const bool starts_declarator = next == 0 || outer[next - 1] == ",";
        const bool ends_name = std::string_view("=({[,;").find(outer[next + 1]) != std::string_view::npos;
        if (starts_declarator && ends_name && is_word_character(outer[next].front())) {
            const auto column = static_cast<std::size_t>(outer[next].data() - line.data()) + 1;
            declarators.push_back({std::string(outer[next]), column, outer[next + 1] == "["});
        }
        if (declarators.size() > earlier && (outer[next + 1] == "=" || outer[next + 1] == "{")) {
            declarators.back().has_initializer = true;
        }
    }
}

} // namespace

std::string read_source(const std::string& path) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::ostringstream stream;
    stream << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string text = stream.str();
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(std::move(line));
    }
    return lines;
}

std::vector<std::string> parameter_names(std::string_view declarations) {
    std::vector<std::string> names(1);
    for (const std::string_view token : outermost(tokens_of(declarations), "<(", ">)")) {
        if (token == ",") {
            names.emplace_back();
        } else {
            names.back() = is_word_character(token.front()) ? token : "";
        }
    }
    return names;
}

std::vector<Declarator> declarators_in(std::string_view line) {
    const Tokens tokens = tokens_of(line);
    std::vector<Declarator> declarators;
    for (auto start = tokens.begin(); start != tokens.end();) {
        auto end = std::find(start, tokens.end(), ";");
        end += end == tokens.end() ? 0 : 1;
        add_declarators({start, end}, line, declarators);
        start = end;
    }
    return declarators;
}

bool ends_statement(std::string_view line) {
    const Tokens tokens = tokens_of(line);
    return tokens.empty() || tokens.back() == ";" || tokens.back() == "{" || tokens.back() == "}";
}

bool has_empty_statement(std::string_view line, std::string_view keyword) {
    const Tokens tokens = tokens_of(line);
    for (auto start = tokens.begin(); (start = std::find(start, tokens.end(), keyword)) != tokens.end();
         ++start) {
        // The keyword, its opening bracket, and what follows the closing one.
        const Tokens outer = outermost({start, tokens.end()}, "(", ")");
        if (outer.size() > 2 && outer[2] == ";" && (outer.size() == 3 || outer[3] != "Else")) {
            return true;
        }
    }
    return false;
}

bool is_library_file(std::string_view path) {
    return path.find("/include/c++/") != std::string_view::npos ||
           path.find("include/stagesim/dsl/") != std::string_view::npos;
}

bool mentions(std::string_view line, std::string_view word) {
    if (line.find(word) == std::string_view::npos) {
        return false;
    }
    const Tokens tokens = tokens_of(line);
    return std::ranges::find(tokens, word) != tokens.end();
}

bool has_stray_continue(std::span<const std::string> lines) {
    bool is_inside = false;
    int depth = 0;
    for (const std::string& line : lines) {
        for (const std::string_view token : tokens_of(line)) {
            if (!is_inside) {
                is_inside = token == "If";
                continue;
            }
            if (token == "continue") {
                return true;
            }
            depth += token == "{" || token == "(" ? 1 : 0;
            depth -= token == "}" || token == ")" ? 1 : 0;
            const bool ends_block = depth <= 0 && (token == "}" || token == ";");
            if (ends_block || token == "for" || token == "while" || token == "do" || token == "For" ||
                token == "While") {
                return false;
            }
        }
        if (!is_inside) {
            return false;
        }
    }
    return false;
}

} // namespace stagesim::dsl::detail
