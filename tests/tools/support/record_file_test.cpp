#include "isa/program/program.hpp"
#include "tests/support/catch.hpp"
#include "tools/support/dsl_files/misuse.hpp"
#include "tools/support/dsl_files/record_file.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <cstdlib>
#include <fstream>
#include <set>

namespace {

using namespace stagesim;
using tools::dsl_files::record_file;

/// A folder with spaces in its name, and a cache of its own.
class Workspace {
public:
    Workspace() {
        std::filesystem::create_directory(root_.path() / "my kernels");
        setenv("XDG_CACHE_HOME", cache().c_str(), 1);
    }

    std::filesystem::path cache() const { return root_.path() / "cache"; }
    std::filesystem::path write(const std::string& name, const std::string& text) const {
        std::filesystem::path path = root_.path() / "my kernels" / name;
        std::ofstream(path, std::ios::binary) << text;
        return path;
    }

    /// Options that note each run of the compiler.
    tools::dsl_files::RecordOptions counting() const {
        const std::string script = R"(case "$*" in *-std=*) echo >> "$0";; esac; exec "$@")";
        return {.command_prefix = {"sh", "-c", script, root_.path() / "count"}};
    }
    std::uintmax_t compilations() const { return std::filesystem::file_size(root_.path() / "count"); }

private:
    tools::process::TemporaryDirectory root_;
};

const std::string preamble = "#include <stagesim/dsl.hpp>\nusing namespace stagesim::dsl;\n";

} // namespace

// One process cannot hold the sanitizer runtimes of both compilers.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("GCC and Clang give one listing, and the language reaches every opcode") {
    const std::string file = "tests/isa/frontends/dsl/kernels/everything.cpp";
    const auto by_gcc = record_file(file, {.compiler = "g++", .uses_cache = false}).kernels();
    const auto by_clang = record_file(file, {.compiler = "clang++-19", .uses_cache = false}).kernels();
    REQUIRE(by_gcc.size() == by_clang.size());
    // Only lowering makes markers, and only CUDA has texture objects.
    std::set<isa::Opcode> reached{isa::Opcode::marker, isa::Opcode::texture_read,
                                  isa::Opcode::texture_property};
    for (std::size_t index = 0; index < by_gcc.size(); ++index) {
        CHECK(by_gcc[index].listing() == by_clang[index].listing());
        isa::Program program = by_gcc[index].program();
        std::ranges::copy(program.unexpanded_blocks, std::back_inserter(program.blocks));
        for (const isa::Instruction* instruction : isa::flatten(program)) {
            reached.insert(instruction->opcode);
        }
    }
    for (std::size_t opcode = 0; opcode < isa::opcode_table.size(); ++opcode) {
        INFO(isa::opcode_table[opcode].name);
        CHECK(reached.contains(static_cast<isa::Opcode>(opcode)));
    }
}
#endif

TEST_CASE("a file as people save it is compiled once for each content") {
    const Workspace workspace;
    workspace.write("my size.hpp", "constexpr int size = 11;\n");
    const auto file = workspace.write("k.cpp", "\xEF\xBB\xBF#include <stagesim/dsl.hpp>\r\n"
                                               "#include \"my size.hpp\"\r\n"
                                               "#include <cstdio>\r\n"
                                               "using namespace stagesim::dsl; // caf\xE9\r\n"
                                               "STAGESIM_KERNEL(k, Global<int> a) {\r\n"
                                               "    std::puts(\"noise\");\r\n"
                                               "    a[0] = size * FACTOR;\r\n"
                                               "}\r\n"
                                               "void not_linked();\r\n"
                                               "int main() { not_linked(); }\r\n");
    tools::dsl_files::RecordOptions options = workspace.counting();
    options.defines = {"FACTOR=2"};
    const auto listing = [&] {
        return record_file(file, options).kernel().listing();
    };

    const Kernel kernel = record_file(file, options).kernel();
    CHECK_THAT(kernel.listing(), ContainsSubstring("[&a], 22") && ContainsSubstring("line 7"));
    CHECK(kernel.program().files.at(0).text.starts_with("#include"));
    CHECK(listing() == kernel.listing());
    CHECK(workspace.compilations() == 1);

    workspace.write("my size.hpp", "constexpr int size = 12;\n");
    CHECK_THAT(listing(), ContainsSubstring("[&a], 24"));
    options.defines = {"FACTOR=3"};
    CHECK_THAT(listing(), ContainsSubstring("[&a], 36"));
    CHECK(workspace.compilations() == 3);

    for (const auto& entry : std::filesystem::recursive_directory_iterator(workspace.cache())) {
        if (entry.is_regular_file() && entry.path().filename().string().find('-') != std::string::npos) {
            std::filesystem::resize_file(entry, 100);
        }
    }
    CHECK_THAT(listing(), ContainsSubstring("[&a], 36"));
    CHECK(workspace.compilations() == 4);
}

TEST_CASE("a new header that the compiler would find first is not hidden by the cache") {
    const Workspace workspace;
    const auto file = workspace.write("k.cpp", preamble + R"(#include "size.hpp"
        #if __has_include(<factor.hpp>)
        #include <factor.hpp>
        #else
        constexpr int factor = 1;
        #endif
        STAGESIM_KERNEL(k, Global<int> a) { a[0] = size * factor; })");
    tools::dsl_files::RecordOptions options = workspace.counting();
    options.include_directories = {file.parent_path() / "first", file.parent_path() / "second"};
    for (const std::filesystem::path& folder : options.include_directories) {
        std::filesystem::create_directory(folder);
    }
    const auto listing_after = [&](const std::string& name, const std::string& text) {
        workspace.write(name, text);
        return record_file(file, options).kernel().listing();
    };
    CHECK_THAT(listing_after("second/size.hpp", "constexpr int size = 11;"), ContainsSubstring("[&a], 11"));
    CHECK_THAT(listing_after("first/size.hpp", "constexpr int size = 12;"), ContainsSubstring("[&a], 12"));
    CHECK_THAT(listing_after("size.hpp", "constexpr int size = 13;"), ContainsSubstring("[&a], 13"));
    CHECK_THAT(listing_after("second/factor.hpp", "constexpr int factor = 2;"),
               ContainsSubstring("[&a], 26"));
    CHECK_THAT(listing_after("unrelated.hpp", ""), ContainsSubstring("[&a], 26"));
    CHECK(workspace.compilations() == 4);
    CHECK(record_file(file, options).kernel().program().files_read.size() == 3);
}

TEST_CASE("host code that goes wrong is an error that says how") {
    const Workspace workspace;
    const auto file = workspace.write("k.cpp", preamble + R"(#include <unistd.h>
        STAGESIM_KERNEL(k, Global<int> a) {
            const char* fault = std::getenv("FAULT");
            switch (fault == nullptr ? ' ' : *fault) {
                case 'c': std::abort();
                case 'e': std::exit(0);
                case 't': throw std::out_of_range("too far");
                case 'h': for (;;) pause();
                case 'u': for (;;) a[0] = 1;
            }
        })");
    const tools::dsl_files::RecordOptions options{.limits = {.program_instructions = 500},
                                                  .record_timeout = std::chrono::seconds(2)};
    REQUIRE(record_file(file, options).kernels().size() == 1);
    const auto with_fault = [&](const char* fault) {
        tools::dsl_files::RecordOptions faulty = options;
        faulty.command_prefix = {"env", std::string("FAULT=") + fault};
        return record_file(file, faulty);
    };
    CHECK_THROWS_WITH(with_fault("crash"), ContainsSubstring("k.cpp") && ContainsSubstring("crashed"));
    CHECK_THROWS_WITH(with_fault("exit"), ContainsSubstring("exit()"));
    CHECK_THROWS_WITH(with_fault("throw"), ContainsSubstring("kernel 'k'") && ContainsSubstring("too far"));
    CHECK_THROWS_WITH(with_fault("hang"), ContainsSubstring("still running after 2 s"));
    CHECK_THROWS_WITH(with_fault("unroll"),
                      ContainsSubstring("k.cpp:11:") && ContainsSubstring("--max-program-size"));
}

TEST_CASE("a file that cannot be used is an error with the remedy") {
    const Workspace workspace;
    CHECK_THROWS_WITH(record_file("missing.cpp"), ContainsSubstring("cannot read 'missing.cpp'"));
    CHECK_THROWS_WITH(record_file(workspace.write("empty.cpp", "")),
                      ContainsSubstring("STAGESIM_KERNEL(name"));
    CHECK_THROWS_WITH(record_file(workspace.write("typo.cpp", "\nint x = y;")),
                      ContainsSubstring("typo.cpp:2:"));
    CHECK_THROWS_WITH(record_file(workspace.write("a.cpp", ""), {.compiler = "no-such-compiler"}),
                      ContainsSubstring("install g++"));

    const auto misuse =
        workspace.write("if.cpp", preamble + "STAGESIM_KERNEL(k, Global<int> a) {\nif (a[0] > 0) {}\n}");
    for (const char* compiler : {"g++", "clang++-19"}) {
        CHECK_THROWS_WITH(record_file(misuse, {.compiler = compiler}), ContainsSubstring("if.cpp:4:") &&
                                                                           ContainsSubstring("Write If(c)") &&
                                                                           !ContainsSubstring("value.hpp"));
    }
}

TEST_CASE("a beginner's habits from C, OpenCL and CUDA get advice from either compiler") {
    const auto [statement, advice] = GENERATE(table<std::string, std::string>({
        {"int i = global_id(0);", "Write auto i"},
        {"For(int i = 0; i < 4; i++) { a[i] = 0; }", "For(i, 0, n)"},
        {"a[get_global_id(0)] = 0;", "write global_id(0)"},
        {"a[threadIdx.x] = 0;", "write local_id(0)"},
        {"barrier;", "barrier();"},
        {"If(a[0] > min(1, a[1])); { a[1] = 0; }", "Remove the semicolon"},
    }));
    const Workspace workspace;
    const auto file =
        workspace.write("habit.cpp", preamble + "STAGESIM_KERNEL(k, Global<int> a) {\n" + statement + "\n}");
    for (const char* compiler : {"g++", "clang++-19"}) {
        CHECK_THROWS_WITH(record_file(file, {.compiler = compiler}),
                          ContainsSubstring("habit.cpp:4") && ContainsSubstring(advice));
    }
}

TEST_CASE("each misuse that the compiler can see gets its advice") {
    const std::string file = "tests/isa/frontends/dsl/kernels/misuses.cpp";
    const std::string diagnostics =
        tools::process::run_process(
            {"g++", "-std=c++20", "-fsyntax-only", "-fno-diagnostics-show-caret", "-Iisa/include", file})
            .errors;
    std::ifstream source(file);
    int number = 0;
    int misuses = 0;
    for (std::string line; std::getline(source, line);) {
        ++number;
        const std::string marker = "// says: ";
        if (const std::size_t found = line.find(marker); found != std::string::npos) {
            INFO(line);
            const std::size_t error =
                diagnostics.find("error:", diagnostics.find(file + ":" + std::to_string(number) + ":"));
            REQUIRE(error != std::string::npos);
            const std::string message = diagnostics.substr(error, diagnostics.find('\n', error) - error);
            CHECK_THAT(message + tools::dsl_files::remedy_for(message),
                       ContainsSubstring(line.substr(found + marker.size())));
            ++misuses;
        }
    }
    CHECK(misuses > 10);
}
