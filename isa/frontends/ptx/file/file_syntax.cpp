#include "isa/frontends/ptx/file/file_syntax.hpp"

#include "isa/frontends/ptx/statement_parser.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

class FileParser : StatementParser {
public:
    FileParser(File& file, std::string_view text) : StatementParser(text), file_(file) {}

    std::uint32_t line() const { return lexer.line(); }

    void parse() {
        if (lexer.peek() != ".version") {
            lexer.fail("'.version', with which PTX starts");
        }
        while (!lexer.peek().empty()) {
            directive();
        }
    }

private:
    void directive() {
        if (lexer.accept(".version")) {
            lexer.next();
        } else if (lexer.accept(".target")) {
            do {
                word("a target");
            } while (lexer.accept(","));
        } else if (lexer.accept(".address_size")) {
            lexer.expect("64");
        } else if (lexer.accept(".file")) {
            source_file();
        } else if (lexer.accept(".section")) {
            skip_section();
        } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
            skip_statement();
        } else if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
            function();
        } else if (at_variable()) {
            Variable declared = variable();
            file_.variables[declared.name] = std::move(declared);
            lexer.expect(";");
        } else if (!lexer.accept(";") && !lexer.accept(".visible") && !lexer.accept(".extern") &&
                   !lexer.accept(".weak") && !lexer.accept(".common")) {
            lexer.fail("a kernel, a function or a variable");
        }
    }

    void source_file() {
        std::string& path = file_.sources[plain_number()];
        // A folder may come before the file's name.
        for (path.clear(); lexer.peek().starts_with('"');) {
            const std::string_view quoted = lexer.next();
            path += fmt::format("{}{}", path.empty() ? "" : "/", quoted.substr(1, quoted.size() - 2));
        }
        while (lexer.accept(",")) {
            integer();
        }
    }

    /// Sections hold only tables for debuggers.
    void skip_section() {
        lexer.next();
        lexer.expect("{");
        while (!lexer.accept("}")) {
            if (lexer.next().empty()) {
                lexer.fail("'}'");
            }
        }
    }

    std::vector<Variable> parameter_list() {
        std::vector<Variable> list;
        if (lexer.accept("(") && !lexer.accept(")")) {
            do {
                list.push_back(variable());
            } while (lexer.accept(","));
            lexer.expect(")");
        }
        return list;
    }

    Extent numbers_of_directive() {
        Extent numbers;
        for (std::uint64_t* const number : {&numbers.x, &numbers.y, &numbers.z}) {
            if (number == &numbers.x ? lexer.at_number() : lexer.accept(",")) {
                *number = plain_number();
            }
        }
        return numbers;
    }

    void function() {
        Function function{.line = lexer.line()};
        function.is_kernel = lexer.next() == ".entry";
        function.results = parameter_list();
        function.name = word("a function's name");
        function.parameters = parameter_list();
        while (lexer.peek().starts_with('.')) {
            if (const std::string name(lexer.next()); name == ".pragma") {
                skip_statement();
                lexer.expect(";");
            } else {
                function.directives[name] = numbers_of_directive();
            }
        }
        if (lexer.accept(";")) {
            file_.functions.try_emplace(function.name, function);
            return;
        }
        function.body = body();
        Function& known = file_.functions[function.name];
        if (known.body) {
            throw Error(fmt::format("'{}' is defined twice", function.name));
        }
        if (function.is_kernel) {
            file_.kernels.push_back(function.name);
        }
        known = std::move(function);
    }

    File& file_;
};

} // namespace

File parse_file(std::string path, std::string text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    File file{std::move(path), std::move(text)};
    if (file.text.starts_with(byte_order_mark)) {
        file.text.erase(0, byte_order_mark.size());
    }
    std::optional<FileParser> parser;
    try {
        parser.emplace(file, file.text).parse();
    } catch (const Error& problem) {
        throw Error(fmt::format("{}:{}: {}", file.path, parser ? parser->line() : 1, problem.what()));
    }
    return file;
}

} // namespace stagesim::isa::ptx
