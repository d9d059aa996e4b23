# Loops one Go test, or sweeps many, in eight pods. Each prints its result as the last line of its log. To join them:
#
#   kubectl logs --selector job-name=flakelens --tail=-1 | flakelens merge - --save flake.flakelens.json
#
# For a sweep, --save names a folder.
apiVersion: batch/v1
kind: Job
metadata:
  name: flakelens
spec:
  completionMode: Indexed
  # Keep SHARDS, below, equal to this.
  completions: 8
  parallelism: 8
  backoffLimit: 8
  activeDeadlineSeconds: 7200
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: loop
          # Your own image, with Go, a C compiler for -race, Node, Flakelens and the module at /src.
          image: registry.example.com/your-project-with-flakelens:latest
          workingDir: /src
          env:
            - name: PACKAGE
              value: ./pkg/scheduler
            # Empty, it sweeps every test of PACKAGE, which may then be a pattern such as ./...
            - name: RUN
              value: ^TestBind$
            - name: TIME
              value: 10m
            # Another seed searches other schedules.
            - name: SEED
              value: "1"
            - name: SHARDS
              value: "8"
            - name: WORKERS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
          command: [sh, -c]
          # Indexes count from 0 and shards from 1. Status 1 means that the test failed, which must not retry the pod.
          args:
            - |
              shard=`expr "$JOB_COMPLETION_INDEX" + 1`
              if [ -n "$RUN" ]; then set -- loop --run="$RUN" --rate; else set -- sweep; fi
              flakelens "$@" "$PACKAGE" --max-time "$TIME" --workers "$WORKERS" \
                --seed "$SEED" --shard "$shard/$SHARDS" --json || [ $? -eq 1 ]
