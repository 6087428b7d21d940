"""gensim's most_similar behind the standard library's HTTP server, with xinci's request and response formats.

    gensim_server.py convert TABLE.bin TABLE.kv    saves the table in gensim's native format, which loads fastest
    gensim_server.py serve TABLE.kv PORT           serves until POST /stop
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gensim.models import KeyedVectors


def run_server(path, port):
    table = KeyedVectors.load(path, mmap="r")
    table.fill_norms()
    # One search uses every core. Concurrent searches contend for OpenBLAS's threads and are many times slower.
    search_lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        # Keep-alive and TCP_NODELAY, as in xinci's server.
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True
        wbufsize = -1

        def do_GET(self):
            self.send_json({"status": "ok"})

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path == "/stop":
                self.send_json({})
                self.wfile.flush()
                threading.Thread(target=self.server.shutdown).start()
                return
            with search_lock:
                results = table.most_similar(request["word"], topn=request.get("k", 10))
            self.send_json({"neighbours": [{"word": word, "similarity": cosine} for word, cosine in results]})

        def send_json(self, content):
            body = json.dumps(content, ensure_ascii=False).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 512

    Server(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    command, source, target = sys.argv[1:]
    if command == "convert":
        KeyedVectors.load_word2vec_format(source, binary=True).save(target, sep_limit=0)
    else:
        run_server(source, int(target))
    print("{}")
