// A worker thread that is started before main, and that main waits for.
#include <cstring>
#include <future>

static std::promise<const char *> job;

static int measure()
{
    const char *word = job.get_future().get();
    return word[std::strlen(word) + !std::strcmp(word, "past")];
}

static std::future<int> answer = std::async(std::launch::async, measure);

int main(int argc, char **argv)
{
    job.set_value(argv[argc - 1]);
    return answer.get();
}
