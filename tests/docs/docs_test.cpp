// Runs the manual. Each page has a scratch folder with copies of examples/ and tests/published/, and its
// fences are taken in order. A fence that is none of these fails the test.
// - One of `sh` is run, line by line. Each must end with status 0, or with the one in its comment
//   "# exits N".
// - One of `text` or `json` quotes what the last `sh` fence before it printed. A quote may start and end
//   anywhere, and a line "..." stands for lines left out.
// - One below the line "<!-- from PATH -->" quotes that file in the same way, with any indentation. The file
//   is in the scratch folder, or else in the repository.
// - One whose first line is a comment that holds only a file name is saved under that name. A later command
//   or saved file must name it.
// - Any other of `cpp` with an #include is compiled.
// - One below the line "<!-- not run: REASON -->" is left out. So are all of a language, from a line
//   "<!-- LANGUAGE fences are not run: REASON -->" on.
#include "sim/inputs/text.hpp"
#include "tests/docs/reader.hpp"
#include "tests/support/catch.hpp"

#include <algorithm>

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

Page read_page(const fs::path& path) {
    return parse_page(sim::inputs::read_text(path));
}

TEST_CASE("the manual's commands print what it quotes and its code compiles") {
    for (const fs::path& path : manual_pages()) {
        DYNAMIC_SECTION(path.string()) {
            for (const std::string& fault : faults_of(read_page(path))) {
                FAIL_CHECK(path.string() << ", " << fault);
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
