# Host paths beyond hosts.yaml, judged by a real kubelet.
- name: host-lock-file-that-became-a-directory
  outcome: fails
  mentions: [/opt/agent/lock]
  flags: [--probe-hosts]
  host: mkdir -p /opt/agent/lock
  host_undo: &undo rm -rf /opt/agent
  install:
    - {app: agent, kind: DaemonSet, container: &one {volumeMounts: [{name: a, mountPath: /a}]}, pod: {volumes: [&lock {name: a, hostPath: {path: /opt/agent/lock, type: FileOrCreate}}]}}

- name: host-file-on-demand-in-a-folder-on-demand
  outcome: works
  silent: [/opt/agent]
  flags: [--probe-hosts]
  host_undo: *undo
  install:
    - app: agent
      kind: DaemonSet
      container: &two {volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}
      pod: {volumes: [*lock, &folder {name: b, hostPath: {path: /opt/agent, type: DirectoryOrCreate}}]}

- name: host-file-that-another-pod-writes
  outcome: works
  warns: [/opt/agent/ready]
  flags: [--probe-hosts]
  host_undo: *undo
  patience: 25
  install:
    - {app: setup, kind: DaemonSet, container: {command: [sh, -c, 'touch /b/ready; sleep 999'], volumeMounts: [{name: b, mountPath: /b}]}, pod: {volumes: [*folder]}}
    - {app: agent, kind: DaemonSet, container: *one, pod: {volumes: [&ready {name: a, hostPath: {path: /opt/agent/ready, type: File}}]}}

- name: host-file-that-only-its-own-init-container-would-write
  outcome: fails
  mentions: [/opt/agent/ready]
  flags: [--probe-hosts]
  host_undo: *undo
  install:
    - app: agent
      kind: DaemonSet
      container: *one
      pod:
        initContainers: [{name: setup, image: 'lab.invalid/busybox:1', command: [touch, /b/ready], volumeMounts: [{name: b, mountPath: /b}]}]
        volumes: [*ready, *folder]

- name: host-dangling-link
  outcome: fails
  mentions: [/opt/agent/ready, real-1]
  flags: [--probe-hosts]
  host: mkdir -p /opt/agent; ln -s /absent /opt/agent/ready
  host_undo: *undo
  install: [{app: agent, container: *one, pod: {volumes: [*ready]}}]

- name: host-device-of-the-wrong-type
  outcome: fails
  mentions: [/dev/null]
  flags: [--probe-hosts]
  install: [{app: agent, kind: Job, container: *one, pod: {volumes: [{name: a, hostPath: {path: /dev/null, type: BlockDevice}}]}}]

- name: host-device-present
  outcome: works
  flags: [--probe-hosts]
  install: [{app: agent, container: *one, pod: {volumes: [{name: a, hostPath: {path: /dev/null, type: CharDevice}}]}}]

- name: host-path-of-a-deployment-scaled-to-zero
  outcome: works
  silent: [/opt/agent/ready]
  flags: [--probe-hosts]
  install: [{app: agent, spec: {replicas: 0}, container: *one, pod: {volumes: [*ready]}}]

# The outcomes below follow from the product's source, since its image cannot run in the lab.
- name: storage-manager-without-iscsiadm
  outcome: fails
  reported: true
  mentions: [iscsiadm, real-1]
  flags: [--probe-hosts]
  install: &manager [{app: longhorn-manager, kind: DaemonSet, container: {image: 'longhornio/longhorn-manager:v1.12.1'}}]

- name: storage-manager-with-iscsiadm
  outcome: works
  reported: true
  silent: [iscsiadm]
  flags: [--probe-hosts]
  host: touch /usr/bin/iscsiadm
  host_undo: rm /usr/bin/iscsiadm
  install: *manager
