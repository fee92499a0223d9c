// Runs the manual. Each page has a scratch folder with copies of examples/ and tests/published/, and its
// fences are taken in order:
// - One whose first line is a comment that holds only a file name is saved under that name.
// - One of `cpp` with an #include is compiled.
// - In one of `sh`, the lines that start with stagesim, build/stagesim, cd or mkdir are run. Each must end
//   with status 0, or with the one in its comment "# exits N".
// - One below the line "<!-- not run -->" is left out.
#include "sim/inputs/text.hpp"
#include "tests/docs/page.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tests {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> manual_pages() {
    std::vector<fs::path> pages{"README.md"};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator("docs")) {
        if (entry.path().extension() == ".md") {
            pages.push_back(entry);
        }
    }
    std::ranges::sort(pages);
    return pages;
}

/// Empty unless the line is like "// reduce.cl" or "# card.toml".
std::string file_named_by(std::string_view line) {
    const std::vector<std::string_view> words = sim::inputs::split(line, ' ');
    const bool is_comment = words.size() == 2 && (words[0] == "//" || words[0] == "#");
    return is_comment && fs::path(words[1]).extension().string().size() > 1 ? std::string(words[1]) : "";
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
    std::erase_if(commands, [](const std::string& command) {
        const std::string program = command.substr(0, command.find(' '));
        return program != "stagesim" && program != "build/stagesim" && program != "cd" && program != "mkdir";
    });
    return commands;
}

/// Someone who follows one page.
class Reader {
public:
    Reader() {
        run(R"sh(mkdir build tests && ln -s "$(command -v stagesim)" build && cp -r "$ROOT/examples" . && cp -r "$ROOT/tests/published" tests)sh");
    }

    void follow(const Page::Fence& fence) {
        const std::string text = fmt::format("{}\n", fmt::join(fence.lines, "\n"));
        if (const std::string name = file_named_by(fence.lines.front()); !name.empty()) {
            workspace_.write(folder_ / name, text);
        }
        if (fence.language == "cpp" && text.find("#include") != std::string::npos) {
            INFO(text);
            workspace_.write(folder_ / "fence.cpp", text);
            run(R"(c++ -std=c++20 -fsyntax-only -I "$ROOT/isa/include" -I "$ROOT/sim/include" fence.cpp)");
        }
        if (fence.language == "sh") {
            for (const std::string& command : commands_of(fence)) {
                run(command);
            }
        }
    }

private:
    void run(const std::string& command) {
        constexpr std::string_view marker = "# exits ";
        const std::size_t comment = command.rfind(marker);
        const int expected =
            comment == std::string::npos ? 0 : std::stoi(command.substr(comment + marker.size()));
        // A `cd` must outlast its shell.
        const tools::process::ProcessResult result = workspace_.shell(fmt::format(
            R"(top=$PWD; trap 'realpath --relative-to "$top" . >"$top/.folder"' EXIT; cd '{}'; {})",
            folder_.string(), command));
        CHECK(result.status == expected);
        folder_ = sim::inputs::trim(workspace_.read(".folder"));
    }

    Workspace workspace_;
    fs::path folder_ = ".";
};

TEST_CASE("the manual's commands run, and its code compiles") {
    for (const fs::path& path : manual_pages()) {
        DYNAMIC_SECTION(path.string()) {
            Reader reader;
            for (const Page::Fence& fence : read_page(path).fences) {
                reader.follow(fence);
            }
        }
    }
}

TEST_CASE("the manual's links lead somewhere") {
    for (const fs::path& path : manual_pages()) {
        for (const std::string& link : read_page(path).links) {
            if (link.find("://") != std::string::npos) {
                continue;
            }
            INFO(path.string() << " links to " << link);
            const std::size_t hash = link.find('#');
            const fs::path target = hash == 0 ? path : path.parent_path() / link.substr(0, hash);
            CHECK(exists(target));
            if (hash != std::string::npos && target.extension() == ".md" && exists(target)) {
                CHECK(read_page(target).anchors.contains(link.substr(hash + 1)));
            }
        }
    }
}

} // namespace
} // namespace stagesim::tests
