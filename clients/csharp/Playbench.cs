// Lets Playbench play a game, and reloads the game's content as it is saved. Copy this file into your game.
// It needs C# 9 and .NET Standard 2.0, and no package. Playbench's docs/clients.md is its manual.
#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;

namespace Playbench
{
    /// <summary>A figure that a playtest reports of each record of a collection.</summary>
    public sealed class Metric
    {
        private Metric(string collection, string name, string kind) => Declaration = new { name, collection, kind };

        internal object Declaration { get; }

        /// <summary>Its samples go from 0 to 1, or are false and true.</summary>
        public static Metric Rate(string collection, string name) => new(collection, name, "rate");

        /// <summary>Its samples are any numbers.</summary>
        public static Metric Mean(string collection, string name) => new(collection, name, "mean");
    }

    /// <summary>Answers Playbench until it is done. A game's functions return what <see cref="Json.Write"/> takes.</summary>
    public static class Client
    {
        private const int Protocol = 1;
        private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false);

        /// <summary>Serves a game that has its own bot. <c>run(content, record, seed)</c> returns a sample of each metric.</summary>
        public static void Serve(Func<Json, Json, uint, object> run, params Metric[] metrics) => Listen(
            new { metrics = metrics.Select(metric => metric.Declaration) },
            (content, request) => new { samples = run(content, Subject(content, request), (uint)request["seed"]) });

        /// <summary>
        /// Serves a turn-based game whose levels are the records of a collection. <c>start(content, record, seed)</c> and
        /// <c>act(content, state, action)</c> return state, actions and result, and may add score, view and samples.
        /// </summary>
        public static void ServeTurns(
            string collection,
            Func<Json, Json, uint, object> start,
            Func<Json, Json, Json, object> act,
            params Metric[] metrics) => Listen(
            new { turns = collection, metrics = metrics.Select(metric => metric.Declaration) },
            (content, request) => (string)request["type"] == "act"
                ? act(content, request["state"], request["action"])
                : start(content, Subject(content, request), (uint)request["seed"]));

        private static Json Subject(Json content, Json request)
        {
            string subject = (string)request["subject"];
            int slash = subject.IndexOf('/');
            return content[subject.Remove(slash)].Fields.TryGetValue(subject.Remove(0, slash + 1), out Json? record)
                ? record
                : throw new KeyNotFoundException($"the export has no record {subject}");
        }

        private static void Listen(object declaration, Func<Json, Json, object> answer)
        {
            string[]? address = Environment.GetEnvironmentVariable("PLAYBENCH_ADDRESS")?.Split(':');
            using TcpClient? tcp = address is null
                ? null
                : new(address[0], int.Parse(address[1], CultureInfo.InvariantCulture)) { NoDelay = true };
            using StreamReader requests = new(tcp?.GetStream() ?? Console.OpenStandardInput(), Utf8);
            using StreamWriter replies = new(tcp?.GetStream() ?? Console.OpenStandardOutput(), Utf8) { AutoFlush = true };
            Console.SetError(new StreamWriter(Console.OpenStandardError(), Utf8) { AutoFlush = true });
            Console.SetOut(Console.Error);
            // Without a token, this ends a line that the game has begun.
            replies.Write((tcp is null ? "" : Environment.GetEnvironmentVariable("PLAYBENCH_TOKEN")) + "\n");

            Json? content = null;
            object Reply(Json request)
            {
                if ((string)request["type"] != "hello")
                {
                    return answer(content ?? throw new InvalidOperationException("no content is loaded"), request)
                        ?? throw new InvalidOperationException("the game returned null");
                }
                content = null;
                content = (int)request["protocol"] == Protocol
                    ? new LiveContent((string)request["content"]).Content
                    : throw new NotSupportedException($"this client speaks only protocol {Protocol}");
                return declaration;
            }

            while (requests.ReadLine() is string line)
            {
                string reply;
                try
                {
                    reply = Json.Write(Reply(Json.Parse(line)));
                }
                catch (Exception error)
                {
                    Console.Error.WriteLine(error);
                    reply = Json.Write(new { error = $"{error.GetType().Name}: {error.Message}" });
                }
                replies.Write(reply + "\n");
            }
        }
    }

    /// <summary>The export in a folder. Making one throws if the export does not load.</summary>
    public sealed class LiveContent
    {
        // On some disks, versions that are written within this time have the same time of modification.
        private static readonly TimeSpan TimeResolution = TimeSpan.FromSeconds(2);
        private readonly Stopwatch unsettled = new();
        private readonly string file;
        private DateTime modified;
        private string? text;

        public LiveContent(string folder)
        {
            file = Path.Combine(folder, ".playbench-content.json");
            Reload();
        }

        /// <summary>The last version that loaded: each collection by its name, and in it each record by its id.</summary>
        public Json Content { get; private set; } = new(null);

        /// <summary>Why the last poll could not load the export, if it could not.</summary>
        public Exception? Error { get; private set; }

        /// <summary>Takes a new version if there is one, and says whether there was. Call it once a frame.</summary>
        public bool Poll()
        {
            try
            {
                return Reload();
            }
            catch (Exception error) when (
                error is IOException or UnauthorizedAccessException or FormatException or KeyNotFoundException)
            {
                Error = error;
                return false;
            }
        }

        private bool Reload()
        {
            DateTime time = File.GetLastWriteTimeUtc(file);
            if (time != modified)
            {
                modified = time;
                unsettled.Restart();
            }
            if (!unsettled.IsRunning && Error is null)
            {
                return false;
            }
            if (unsettled.Elapsed > TimeResolution)
            {
                unsettled.Stop();
            }
            // On Windows, a file that is open in any other way cannot be replaced.
            using StreamReader reader = new(
                new FileStream(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete));
            string latest = reader.ReadToEnd();
            bool isNew = latest != text;
            if (isNew)
            {
                Json whole = Json.Parse(latest);
                Content = new(whole["collections"].Fields.ToDictionary(own => own.Key, own => ById(whole["ids"][own.Key], own.Value)));
                text = latest;
            }
            Error = null;
            return isNew;
        }

        private static Json ById(Json ids, Json rows)
        {
            Dictionary<string, Json> records = new();
            foreach ((Json id, Json row) in ids.Items.Zip(rows.Items, (id, row) => (id, row)))
            {
                records[(string)id] = row;
            }
            return new(records);
        }
    }

    /// <summary>A JSON value that cannot be changed. Read it by indexing and casting: <c>(int)record["stats"]["hp"]</c>.</summary>
    public sealed class Json
    {
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        private static readonly Regex NumberForm = new(@"^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$");
        private readonly object? value;

        internal Json(object? value) => this.value = value;

        public bool IsNull => value is null;

        public IReadOnlyList<Json> Items => As<List<Json>>("list");

        public IReadOnlyDictionary<string, Json> Fields => As<Dictionary<string, Json>>("object");

        private string Digits => As<Number>("number").Text;

        public Json this[int index] => Items[index];

        public Json this[string name] => Fields[name];

        public static explicit operator string(Json json) => json.As<string>("string");

        public static explicit operator bool(Json json) => json.As<bool>("boolean");

        public static explicit operator int(Json json) => int.Parse(json.Digits, NumberStyles.Float, Invariant);

        public static explicit operator uint(Json json) => uint.Parse(json.Digits, NumberStyles.Float, Invariant);

        public static explicit operator long(Json json) => long.Parse(json.Digits, NumberStyles.Float, Invariant);

        public static explicit operator ulong(Json json) => ulong.Parse(json.Digits, NumberStyles.Float, Invariant);

        public static explicit operator float(Json json) => float.Parse(json.Digits, NumberStyles.Float, Invariant);

        public static explicit operator double(Json json) => double.Parse(json.Digits, NumberStyles.Float, Invariant);

        /// <summary>Its JSON text, from which any JSON library can fill a class of yours.</summary>
        public override string ToString() => Write(value);

        public static Json Parse(string text)
        {
            Reader reader = new(text);
            Json json = reader.Read();
            return reader.Peek() is null ? json : throw reader.Invalid();
        }

        /// <summary>Writes null, booleans, numbers, strings, enums, Json, and lists, dictionaries and anonymous objects of those.</summary>
        public static string Write(object? value) => value switch
        {
            null => "null",
            Json json => Write(json.value),
            Number number => number.Text,
            bool flag => flag ? "true" : "false",
            string or char or Enum => $"\"{string.Concat($"{value}".Select(Escaped))}\"",
            double number => Finite(number.ToString("R", Invariant)),
            float number => Finite(number.ToString("R", Invariant)),
            sbyte or byte or short or ushort or int or uint or long or ulong or decimal => Plain(value),
            IDictionary map => Braced(map.Keys.Cast<object>().Select(key => (Plain(key), (object?)map[key]))),
            IEnumerable items => $"[{string.Join(",", items.Cast<object?>().Select(Write))}]",
            _ when value.GetType().Name.Contains("AnonymousType") =>
                Braced(value.GetType().GetProperties().Select(own => (own.Name, (object?)own.GetValue(value)))),
            _ => throw new NotSupportedException($"a {value.GetType().Name} cannot be written as JSON"),
        };

        private static string Plain(object value) => string.Format(Invariant, "{0}", value);

        private static string Finite(string number) =>
            NumberForm.IsMatch(number) ? number : throw new NotSupportedException($"{number} cannot be written as JSON");

        private static string Escaped(char letter) =>
            letter is < ' ' or '"' or '\\' ? $"\\u{(int)letter:x4}" : letter.ToString();

        private static string Braced(IEnumerable<(string Name, object? Value)> fields) =>
            "{" + string.Join(",", fields.Select(field => $"{Write(field.Name)}:{Write(field.Value)}")) + "}";

        private T As<T>(string kind) => value is T own ? own : throw new FormatException($"{this} is no {kind}");

        // A number keeps its text, so none of its digits are lost.
        private sealed class Number
        {
            public Number(string text) => Text = text;

            public string Text { get; }
        }

        private sealed class Reader
        {
            private readonly string text;
            private int at;

            public Reader(string text) => this.text = text;

            public FormatException Invalid() => new($"the JSON is invalid at character {at}");

            public char? Peek()
            {
                while (at < text.Length && char.IsWhiteSpace(text[at]))
                {
                    at++;
                }
                return at < text.Length ? text[at] : null;
            }

            public Json Read() => new(Peek() switch
            {
                '{' => ReadObject(),
                '[' => ReadList(),
                '"' => ReadString(),
                _ => ReadWord(),
            });

            private char Next() => at < text.Length ? text[at++] : throw Invalid();

            private void Expect(char wanted)
            {
                if (Peek() != wanted)
                {
                    throw Invalid();
                }
                at++;
            }

            private void ReadEach(char open, char close, Action readOne)
            {
                Expect(open);
                for (bool isFirst = true; Peek() != close; isFirst = false)
                {
                    if (!isFirst)
                    {
                        Expect(',');
                    }
                    readOne();
                }
                Expect(close);
            }

            private Dictionary<string, Json> ReadObject()
            {
                Dictionary<string, Json> fields = new();
                ReadEach('{', '}', () =>
                {
                    string name = ReadString();
                    Expect(':');
                    fields[name] = Read();
                });
                return fields;
            }

            private List<Json> ReadList()
            {
                List<Json> items = new();
                ReadEach('[', ']', () => items.Add(Read()));
                return items;
            }

            private string ReadString()
            {
                Expect('"');
                StringBuilder letters = new();
                for (char letter = Next(); letter != '"'; letter = Next())
                {
                    letters.Append(letter != '\\' ? letter : Next() switch
                    {
                        'b' => '\b',
                        'f' => '\f',
                        'n' => '\n',
                        'r' => '\r',
                        't' => '\t',
                        'u' => (char)int.Parse($"{Next()}{Next()}{Next()}{Next()}", NumberStyles.HexNumber, Invariant),
                        char other => other,
                    });
                }
                return letters.ToString();
            }

            private object? ReadWord()
            {
                int start = at;
                while (at < text.Length && (char.IsLetterOrDigit(text[at]) || text[at] is '-' or '+' or '.'))
                {
                    at++;
                }
                return text.Substring(start, at - start) switch
                {
                    "null" => null,
                    "true" => true,
                    "false" => false,
                    string word => NumberForm.IsMatch(word) ? new Number(word) : throw Invalid(),
                };
            }
        }
    }
}
