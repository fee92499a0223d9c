#include "tests/docs/reader.hpp"

#include "sim/inputs/text.hpp"
#include "tests/docs/quote.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace stagesim::tests {
namespace {

constexpr std::string_view way_out = "or put \"<!-- not run: REASON -->\" above the fence";

/// Empty unless the line is like "// reduce.cl" or "# card.toml".
std::string file_named_by(std::string_view line) {
    const std::vector<std::string_view> words = sim::inputs::split(line, ' ');
    const bool is_comment = words.size() == 2 && (words[0] == "//" || words[0] == "#");
    const bool names_file = is_comment && std::filesystem::path(words[1]).extension().string().size() > 1;
    return names_file ? std::string(words[1]) : "";
}

std::vector<std::string> commands_of(const Page::Fence& fence) {
    std::vector<std::string> commands;
    bool continues = false;
    for (const std::string& line : fence.lines) {
        if (continues) {
            commands.back() += "\n" + line;
        } else {
            commands.emplace_back(sim::inputs::trim(line));
        }
        continues = line.ends_with('\\');
    }
    std::erase_if(commands,
                  [](const std::string& command) { return command.empty() || command.starts_with('#'); });
    return commands;
}

/// Others might install packages, or take minutes.
bool may_be_run(const std::string& command) {
    static const std::set<std::string> programs{"build/example_scan", "build/stagesim", "cd", "mkdir",
                                                "stagesim"};
    return programs.contains(command.substr(0, command.find(' ')));
}

int promised_status(const std::string& command) {
    constexpr std::string_view marker = "# exits ";
    const std::size_t comment = command.rfind(marker);
    return comment == std::string::npos ? 0 : std::stoi(command.substr(comment + marker.size()));
}

/// Someone who follows one page.
class Reader {
public:
    Reader() {
        run(R"sh(ln -s "$(dirname "$(command -v stagesim)")" build)sh");
        run(R"(mkdir tests && cp -r "$ROOT/examples" . && cp -r "$ROOT/tests/published" tests)");
    }

    void follow(const Page::Fence& fence) {
        line_ = fence.line;
        if (!fence.excerpted_file.empty()) {
            compare_with_file(fence);
        } else if (fence.language == "sh") {
            run_commands(fence);
        } else if (fence.language == "text" || fence.language == "json") {
            compare_with_output(fence);
        } else {
            take_source(fence);
        }
    }

    /// Gives the faults of the whole page.
    std::vector<std::string> finish() {
        for (const auto& [name, line] : unused_files_) {
            line_ = line;
            complain(fmt::format("nothing uses {}: add a command that does, {}", name, way_out));
        }
        return faults_;
    }

private:
    void run_commands(const Page::Fence& fence) {
        printed_.clear();
        for (const std::string& command : commands_of(fence)) {
            if (!may_be_run(command)) {
                complain(fmt::format("{}\nis not run by this test: allow its program, {}", command, way_out));
                return;
            }
            note_files_named_in(command);
            printed_ += run(command);
        }
    }

    void take_source(const Page::Fence& fence) {
        const std::string text = fmt::format("{}\n", fmt::join(fence.lines, "\n"));
        const std::string name = file_named_by(fence.lines.front());
        if (!name.empty()) {
            note_files_named_in(text);
            workspace_.write(folder_ / name, text);
            unused_files_[name] = line_;
        } else if (fence.language == "cpp" && text.find("#include") != std::string::npos) {
            workspace_.write(folder_ / "fence.cpp", text);
            run(R"(c++ -std=c++20 -fsyntax-only -I "$ROOT/isa/include" -I "$ROOT/sim/include" fence.cpp)");
        } else {
            complain(fmt::format("nothing checks this: see the top of docs_test.cpp, {}", way_out));
        }
    }

    void note_files_named_in(const std::string& text) {
        std::erase_if(unused_files_,
                      [&](const auto& file) { return text.find(file.first) != std::string::npos; });
    }

    void compare_with_output(const Page::Fence& fence) {
        if (printed_.empty()) {
            complain(fmt::format("no command prints this: put one before it, {}", way_out));
        } else if (const auto line =
                       first_misquoted_line(fence.lines, lines_of(printed_), Indentation::counts)) {
            complain(fmt::format("the quote goes wrong at\n{}\nThe commands print:\n{}", *line, printed_));
        }
    }

    void compare_with_file(const Page::Fence& fence) {
        const std::string& name = fence.excerpted_file;
        const bool is_made_by_page = workspace_.has(folder_ / name);
        if (!is_made_by_page && !std::filesystem::exists(name)) {
            complain(fmt::format("there is no file {}", name));
            return;
        }
        const std::string text =
            is_made_by_page ? workspace_.read(folder_ / name) : sim::inputs::read_text(name);
        if (const auto line = first_misquoted_line(fence.lines, lines_of(text), Indentation::is_ignored)) {
            complain(fmt::format("the excerpt from {} goes wrong at\n{}", name, *line));
        }
    }

    /// Gives its standard output, followed by its standard error.
    std::string run(const std::string& command) {
        // A `cd` must outlast its shell.
        const tools::process::ProcessResult result = workspace_.shell(fmt::format(
            R"(top=$PWD; trap 'realpath --relative-to "$top" . >"$top/.folder"' EXIT; cd '{}'; {})",
            folder_.string(), command));
        folder_ = sim::inputs::trim(workspace_.read(".folder"));
        std::string printed = result.output + result.errors;
        if (result.status != promised_status(command)) {
            complain(fmt::format("{}\nexits with {}, and prints:\n{}", command, result.status, printed));
        }
        return printed;
    }

    void complain(std::string_view message) { faults_.push_back(fmt::format("line {}: {}", line_, message)); }

    Workspace workspace_;
    std::filesystem::path folder_ = ".";
    /// Where the current fence opens.
    unsigned line_ = 0;
    /// By the commands of the last `sh` fence.
    std::string printed_;
    /// Those that fences saved and nothing has named since, with the lines of their fences.
    std::map<std::string, unsigned> unused_files_;
    std::vector<std::string> faults_;
};

} // namespace

std::vector<std::string> faults_of(const Page& page) {
    Reader reader;
    for (const Page::Fence& fence : page.fences) {
        reader.follow(fence);
    }
    return reader.finish();
}

} // namespace stagesim::tests
